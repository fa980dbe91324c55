// Brings a page up to date without disturbing what is being typed. An element with an id follows
// the server's latest version of the page if it has one of these attributes:
//
//   data-live  Its content is replaced.
//   data-list  Its children are added and removed, by their ids.
//   data-seen  It is a field. It takes the new value, unless it holds one that is not saved.

import { all, isTextField, unsavedFields } from "./dom.js";
import { removeProblem, showProblem } from "./messages.js";
import { ask } from "./server.js";

/** @type {WeakMap<HTMLElement, string>} The content that the server last gave each live element. */
const served = new WeakMap(all("[data-live]").map((element) => [element, element.innerHTML]));

export async function refreshIfChanged() {
  const answer = await ask("revision");
  if (!answer.ok) {
    showProblem("server", "Nothing can be saved just now", [answer.body.problem]);
    return;
  }
  removeProblem("server");
  if (answer.body !== document.body.dataset.revision) await refresh();
}

export async function refresh() {
  const answer = await ask(location.href);
  if (!answer.ok) return;
  const fresh = new DOMParser().parseFromString(answer.body, "text/html");
  document.body.dataset.revision = fresh.body.dataset.revision;
  if (fresh.body.dataset.shape !== document.body.dataset.shape) {
    const explanation = "The work or the rubric is no longer what this page shows.";
    showProblem("regraded", "This has been graded again", [explanation], { "Load it": () => location.reload() });
    return;
  }
  const focused = document.activeElement;
  const focusHolder = focused?.closest("details")?.querySelector("summary");
  for (const source of all("[data-list], [data-live], [data-seen]", fresh)) {
    const shown = document.getElementById(source.id);
    if (!shown) continue;
    if (source.hasAttribute("data-list")) updateList(shown, source);
    else if (source.hasAttribute("data-live")) updateContent(shown, source);
    else updateField(shown, source);
  }
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? focusHolder)?.focus();
  document.dispatchEvent(new Event("refreshed"));
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} source
 */
function updateList(shown, source) {
  const wanted = new Set([...source.children].map((child) => child.id));
  for (const child of [...shown.children]) {
    if (!wanted.has(child.id) && unsavedFields(child).length === 0) child.remove();
  }
  /** @type {Element | null} */
  let previous = null;
  for (const child of source.children) {
    let current = document.getElementById(child.id);
    if (!current) {
      current = /** @type {HTMLElement} */ (document.importNode(child, true));
      if (previous) previous.after(current);
      else shown.prepend(current);
    }
    previous = current;
  }
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} source
 */
function updateContent(shown, source) {
  if (served.get(shown) === source.innerHTML) return;
  served.set(shown, source.innerHTML);
  shown.replaceChildren(...document.importNode(source, true).childNodes);
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} source
 */
function updateField(shown, source) {
  if (!isTextField(shown) || shown.value !== shown.defaultValue) return;
  const value = source.dataset.seen ?? "";
  shown.dataset.seen = value;
  if (shown.value === value) return;
  shown.defaultValue = value;
  shown.value = value;
}
