// Leaves a page only once what was typed on it has been saved.

import { isTextField, on, one, unsavedFields } from "./dom.js";
import { isSaving, whenIdle } from "./saving.js";
import { ask } from "./server.js";

/** Leaving a field is what saves it. */
export async function finishSaving() {
  if (isTextField(document.activeElement)) document.activeElement.blur();
  await whenIdle();
}

/** @param {string} address */
export async function go(address) {
  await finishSaving();
  location.assign(address);
}

export function startNavigation() {
  on("click", "a[href]:not([target], [download], [href^='#'])", (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "");
  });
  on("click", "#hide-names", async () => {
    await finishSaving();
    const answer = await ask("names", !one("#hide-names").dataset.hides);
    if (answer.ok) location.reload();
  });
  addEventListener("beforeunload", (event) => {
    if (isSaving() || unsavedFields(document).length > 0) event.preventDefault();
  });
  document.addEventListener("submit", (event) => event.preventDefault());
}
