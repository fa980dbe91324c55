// Leaves a page only once what was typed on it has been saved.

import { isTextField, on, one, unsavedFields } from "./dom.js";
import { showStatus } from "./messages.js";
import { forgetNamesInUndoSteps, isSaving, whenIdle } from "./saving.js";
import { ask } from "./server.js";

const KEYS_WERE_IGNORED = "keys were ignored";
let isLeaving = false;

/**
 * A key that is pressed from now on was meant for the next page, so it must not act on this one.
 * @param {boolean} value
 */
function setLeaving(value) {
  isLeaving = value;
  one("main").inert = value;
}

/** @param {KeyboardEvent} event */
function ignoreWhileLeaving(event) {
  if (!isLeaving || event.key.length > 1 || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  sessionStorage.setItem(KEYS_WERE_IGNORED, "");
}

/** Leaving a field is what saves it. */
async function finishSaving() {
  if (isTextField(document.activeElement)) document.activeElement.blur();
  await whenIdle();
}

/** @param {() => string | null | undefined} findAddress It is asked once all is saved, which may change the way. */
export async function go(findAddress) {
  const saving = finishSaving();
  setLeaving(true);
  await saving;
  const [unsaved] = unsavedFields(document);
  const address = findAddress();
  // A link to a place on the same page loads nothing.
  const isSamePage = !address || (address.includes("#") && new URL(address, location.href).search === location.search);
  if (unsaved || isSamePage) setLeaving(false);
  if (unsaved) {
    showStatus("Save or clear what you typed first.");
    unsaved.focus();
  } else if (address) {
    location.assign(address);
  }
}

export function startNavigation() {
  on("click", "a[href]:not([target], [download], [href^='#'])", (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const sameLink = link.dataset.key ? `a[data-key="${link.dataset.key}"]` : null;
    const isStep = sameLink && link.closest("#steps");
    go(() => (isStep ? document.querySelector(sameLink) : link)?.getAttribute("href"));
  });
  on("click", "#hide-names", async () => {
    await finishSaving();
    forgetNamesInUndoSteps();
    const answer = await ask("names", !one("#hide-names").dataset.hides);
    if (answer.ok) location.reload();
  });
  addEventListener("keydown", ignoreWhileLeaving, { capture: true });
  addEventListener("pageshow", (event) => {
    if (event.persisted) setLeaving(false);
    if (sessionStorage.getItem(KEYS_WERE_IGNORED) === null) return;
    sessionStorage.removeItem(KEYS_WERE_IGNORED);
    showStatus("The keys that you pressed while this page was loading did nothing.");
  });
  addEventListener("beforeunload", (event) => {
    if (isSaving() || unsavedFields(document).length > 0) event.preventDefault();
  });
  document.addEventListener("submit", (event) => event.preventDefault());
}
