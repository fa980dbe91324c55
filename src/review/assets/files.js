// Chooses which of a student's files is in view.

import { all, around, on, one } from "./dom.js";
import { commands } from "./keys.js";

/** @param {string | undefined} name */
export function showTab(name) {
  for (const tab of all("[data-tab]")) tab.ariaPressed = String(tab.dataset.tab === name);
  for (const panel of all("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
}

/** @param {HTMLElement} card The criterion whose file, drawings or written work to show. */
export function showTabFor(card) {
  const { bestTab, criterion } = card.dataset;
  if (!bestTab) return;
  showTab(bestTab);
  const drawing = all("[data-drawing-of]").find((each) => each.dataset.drawingOf === criterion);
  one(".panels").scrollTop = drawing?.offsetTop ?? 0;
}

/** While one criterion is marked across the class, the same file stays in view. */
const rememberedKey = () => `tab for ${one(".marking").dataset.only}`;

/** @param {HTMLElement} tab */
function choose(tab) {
  showTab(tab.dataset.tab);
  one(".panels").scrollTop = 0;
  if (one(".marking").dataset.only) sessionStorage.setItem(rememberedKey(), tab.dataset.tab ?? "");
}

/** @param {number} step */
function chooseNeighbour(step) {
  const tabs = all("[data-tab]");
  const index = tabs.findIndex((tab) => tab.ariaPressed === "true");
  choose(tabs[(index + step + tabs.length) % tabs.length]);
}

/** @param {string} hash */
function revealLine(hash) {
  const line = hash.startsWith("#line-") ? document.getElementById(hash.slice(1)) : null;
  if (!line) return;
  showTab(around(line, "[data-panel]")?.dataset.panel);
  line.scrollIntoView({ block: "center" });
}

export function startFiles() {
  const names = all("[data-tab]").map((tab) => tab.dataset.tab);
  const wanted = [sessionStorage.getItem(rememberedKey()), one(".files").dataset.firstTab];
  showTab(wanted.find((name) => names.includes(name ?? undefined) && name) ?? names[0]);
  revealLine(location.hash);
  on("click", "[data-tab]", choose);
  on("click", "a[href^='#line-']", (link) => revealLine(link.getAttribute("href") ?? ""));
  commands.set("[", () => chooseNeighbour(-1));
  commands.set("]", () => chooseNeighbour(1));
}
