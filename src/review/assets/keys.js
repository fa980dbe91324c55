// The keyboard. A key presses the control that has it as its `data-key`.

import { all, around, isTextField, one, unsavedFields } from "./dom.js";

const KEYS_OFF = "single keys are off";

/** @type {Map<string, () => unknown>} What each key that has no control does. */
export const commands = new Map();

/** @param {string} key */
function press(key) {
  const current = document.querySelector(".criterion.current");
  const target = all("[data-key]").find((each) => {
    const criterion = around(each, ".criterion");
    return each.dataset.key === key && (!criterion || criterion === current) && !around(each, "[hidden]");
  });
  if (!target) return commands.get(key)?.();
  around(target, ".criterion")?.setAttribute("open", "");
  if (!isTextField(target)) return target.click();
  target.focus();
  if (target instanceof HTMLInputElement) target.select();
  else target.setSelectionRange(target.value.length, target.value.length);
}

/** @param {Element} focused */
function leave(focused) {
  const enlarged = document.querySelector(".zoom :checked");
  const composer = focused.closest("form.composer");
  if (enlarged instanceof HTMLInputElement) enlarged.checked = false;
  else if (composer instanceof HTMLFormElement && unsavedFields(composer).length === 0) composer.reset();
  else if (focused instanceof HTMLElement) focused.blur();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const focused = document.activeElement ?? document.body;
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") {
    leave(focused);
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    const form = focused.closest("form");
    if (form) form.requestSubmit();
    else press("u");
  } else if (event.key === "Enter" && focused.matches("input[data-seen]")) {
    leave(focused);
  } else if (isSingleKey(event, focused)) {
    event.preventDefault();
    press(event.key);
  }
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} focused
 */
function isSingleKey(event, focused) {
  // Some layouts need AltGr for brackets, and it is reported as Ctrl and Alt together.
  const hasModifier = event.metaKey || event.ctrlKey !== event.altKey;
  const isTyping = isTextField(focused) || focused instanceof HTMLSelectElement;
  const isOff = localStorage.getItem(KEYS_OFF) !== null;
  return /^[a-z1-9?[\]]$/.test(event.key) && !hasModifier && !isTyping && !isOff && !event.repeat;
}

export function startKeys() {
  const dialog = /** @type {HTMLDialogElement} */ (one("#keys"));
  const useKeys = /** @type {HTMLInputElement} */ (one("#use-keys"));
  useKeys.checked = localStorage.getItem(KEYS_OFF) === null;
  useKeys.addEventListener("change", () => {
    if (useKeys.checked) localStorage.removeItem(KEYS_OFF);
    else localStorage.setItem(KEYS_OFF, "");
  });
  one("#show-keys").addEventListener("click", () => dialog.showModal());
  one("#close-keys").addEventListener("click", () => dialog.close());
  document.addEventListener("keydown", onKey);
}
