// Shows what was saved, and what went wrong.

import { all, make, one } from "./dom.js";

const STATUS_MILLISECONDS = 4000;
let statusTimer = 0;

/** @param {string} text */
export function showStatus(text) {
  one("#status").textContent = text;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => one("#status").replaceChildren(), STATUS_MILLISECONDS);
}

/**
 * Shows a problem until it is removed. It takes the place of any with the same key.
 * @param {string} key
 * @param {string} heading
 * @param {string[]} paragraphs
 * @param {Record<string, () => unknown>} choices What each button does, by its label.
 */
export function showProblem(key, heading, paragraphs, choices = {}) {
  const box = make("div");
  box.className = "problem";
  box.dataset.problem = key;
  box.append(make("b", heading), ...paragraphs.map((text) => make("p", text)));
  const shown = findProblem(key);
  if (shown?.textContent === box.textContent && Object.keys(choices).length === 0) return;
  for (const [label, choose] of Object.entries(choices)) {
    box.appendChild(make("button", label)).addEventListener("click", choose);
  }
  shown?.remove();
  one("#problems").append(box);
}

/** @param {string} key */
export function removeProblem(key) {
  findProblem(key)?.remove();
}

/** @param {string} key */
function findProblem(key) {
  return all("[data-problem]").find((box) => box.dataset.problem === key);
}
