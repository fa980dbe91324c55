// Sorts and filters the table of a class. Both choices are kept in the history, so Back restores them.

/** @typedef {{ filter: string, column: number, isDescending: boolean }} TableState */

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {HTMLTableRowElement[]} rows
 * @param {HTMLTableCellElement} heading
 * @param {boolean} isDescending
 */
function sortRows(rows, heading, isDescending) {
  /** @param {HTMLTableRowElement} row */
  const text = (row) => row.cells[heading.cellIndex].textContent;
  /** @param {HTMLTableRowElement} row What has no mark yet sorts below zero. */
  const number = (row) => (/^\d/.test(text(row)) ? parseFloat(text(row)) : -1);
  const isNumber = heading.classList.contains("number");
  const sign = isDescending ? -1 : 1;
  rows.sort((a, b) => sign * (isNumber ? number(a) - number(b) : collator.compare(text(a), text(b))));
}

/** @param {HTMLElement} container */
function enhance(container) {
  const [table] = container.getElementsByTagName("table");
  const [input] = container.getElementsByTagName("input");
  const [output] = container.getElementsByTagName("output");
  const headings = [...table.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  const key = `table ${container.dataset.name}`;
  /** @type {TableState} */
  const state = history.state?.[key] ?? { filter: "", column: -1, isDescending: false };

  function show() {
    const wanted = state.filter.trim().toLowerCase();
    for (const row of rows) {
      const searched = `${row.firstElementChild?.textContent} ${row.lastElementChild?.textContent}`;
      row.hidden = !searched.toLowerCase().includes(wanted);
    }
    output.value = wanted ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
    for (const heading of headings) heading.ariaSort = null;
    const sorted = headings[state.column];
    if (sorted) {
      sorted.ariaSort = state.isDescending ? "descending" : "ascending";
      sortRows(rows, sorted, state.isDescending);
      table.tBodies[0].replaceChildren(...rows);
    }
  }

  /** @param {Partial<TableState>} change */
  function update(change) {
    Object.assign(state, change);
    show();
    history.replaceState({ ...history.state, [key]: state }, "");
  }

  container.querySelector(".search")?.removeAttribute("hidden");
  input.addEventListener("input", () => update({ filter: input.value }));
  for (const [column, heading] of headings.entries()) {
    heading.addEventListener("click", () => {
      update({ column, isDescending: state.column === column && !state.isDescending });
    });
  }
  addEventListener("pageshow", () => {
    input.value = state.filter;
    show();
  });
}

for (const container of document.querySelectorAll(".class-table")) {
  if (container instanceof HTMLElement) enhance(container);
}

addEventListener("beforeprint", () => {
  for (const part of document.querySelectorAll("details")) part.open = true;
});
