for (const table of document.querySelectorAll("table.class")) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const search = table.closest("section").querySelector(".search");
  const collator = new Intl.Collator(undefined, { numeric: true });
  search.hidden = false;
  search.querySelector("input").addEventListener("input", (event) => {
    const wanted = event.target.value.trim().toLowerCase();
    for (const row of rows) {
      row.hidden = !`${row.firstElementChild.textContent} ${row.lastElementChild.textContent}`.toLowerCase().includes(wanted);
    }
    search.querySelector("output").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });
  for (const heading of table.tHead.rows[0].cells) {
    heading.querySelector("button").addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      const text = (row) => row.cells[heading.cellIndex].textContent;
      // What has no mark yet sorts below zero.
      const number = (row) => (Number.isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
      const isNumber = heading.classList.contains("number");
      rows.sort((a, b) => sign * (isNumber ? number(a) - number(b) : collator.compare(text(a), text(b))));
      for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      body.replaceChildren(...rows);
    });
  }
}
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
