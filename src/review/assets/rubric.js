// The controls beside a student's files: scores, comments, deductions and flags.

import { all, around, control, isTextField, on, one } from "./dom.js";
import { showTabFor } from "./files.js";
import { commands } from "./keys.js";
import { go } from "./navigation.js";
import { forgetUnsaved, save, submissionOf } from "./saving.js";

/** @typedef {import("./saving.js").Edit} Edit */

/** @param {HTMLElement} element */
const criterionOf = (element) => around(element, "[data-criterion]")?.dataset.criterion ?? null;

/**
 * @param {HTMLElement} element The control that the edits come from.
 * @param {string} what Such as "the score".
 * @param {Edit[]} actions
 * @param {string} [typed]
 */
function request(element, what, actions, typed) {
  const submission = submissionOf(element);
  const criterion = criterionOf(element);
  return {
    key: `${what} ${submission.student} ${criterion}`,
    subject: `${what} ${criterion ? `for ${criterion} ` : ""}of ${submission.name}`,
    typed,
    edits: actions.map((action) => ({ ...submission, criterion, ...action })),
  };
}

/** @param {HTMLElement} field */
async function saveField(field) {
  if (!isTextField(field)) return;
  const { action } = field.dataset;
  const value = field.value;
  const makeRequest = () => request(field, `the ${action}`, [{ action, value, seen: field.dataset.seen }], value);
  /** @param {string} savedValue */
  const settle = (savedValue) => {
    const typedSince = field.value === value ? savedValue : field.value;
    field.dataset.seen = savedValue;
    field.defaultValue = savedValue;
    field.value = typedSince;
    field.ariaInvalid = null;
  };
  const isSaved = await save(makeRequest, {
    onSaved: ([savedValue]) => settle(savedValue),
    onDiscarded: () => settle(field.dataset.seen ?? ""),
  });
  if (!isSaved) field.ariaInvalid = "true";
}

/** @param {HTMLElement} box */
async function toggleDeduction(box) {
  if (!(box instanceof HTMLInputElement)) return;
  const action = { action: "deduct", id: box.dataset.deduct, is_given: box.checked };
  const made = request(box, `the deduction “${action.id}”`, [action]);
  const isSaved = await save(() => made);
  if (!isSaved) box.checked = box.defaultChecked;
}

/** @param {HTMLElement} button */
function giveFullMarks(button) {
  const card = around(button, ".criterion") ?? button;
  const field = /** @type {HTMLInputElement} */ (one("[data-action=score]", card));
  // A score that was refused gives way.
  const onSaved = () => {
    forgetUnsaved(request(field, "the score", []).key);
    if (field.ariaInvalid) field.value = field.defaultValue;
    field.ariaInvalid = null;
  };
  const action = () => ({ action: "full-marks", seen: one("data", card).getAttribute("value") });
  save(() => request(button, "full marks", [action()]), { onSaved });
}

/** @param {HTMLElement} button */
function openDeductionForm(button) {
  const form = one("form.deduction", around(button, ".criterion") ?? document);
  const { editDeduction: id, points = "", comment = "", removal = "", holders } = button.dataset;
  form.hidden = false;
  form.dataset.id = id;
  form.dataset.original = id ? `${points}: ${comment}` : "";
  control(form, "points").value = points;
  control(form, "comment").value = comment;
  control(form, "remove").textContent = removal;
  control(form, "remove").hidden = !removal;
  control(form, "reach").value = id
    ? `A change is for everyone who has it, which is ${holders}.`
    : "This student is given it, and it is offered for the rest of the class.";
  control(form, "points").focus();
}

/**
 * @param {HTMLElement} form
 * @param {"set-deduction" | "remove-deduction"} action
 */
function submitDeduction(form, action) {
  if (!(form instanceof HTMLFormElement)) return;
  const [points, value] = [control(form, "points").value, control(form, "comment").value];
  const edit = { action, id: form.dataset.id || null, points, value, seen: form.dataset.original };
  const made = request(form, "a deduction", [edit], `${points}: ${value}`);
  if (edit.id) made.subject = `the deduction “${edit.id}”, for everyone`;
  // A second Enter must not make a second deduction.
  form.inert = true;
  const close = () => form.reset();
  save(() => made, { onSaved: close, onDiscarded: close }).then(() => {
    form.inert = false;
  });
}

/** @param {HTMLElement | null | undefined} card */
function makeCurrent(card) {
  if (!card) return;
  for (const other of all(".criterion")) other.classList.toggle("current", other === card);
}

/** @param {HTMLElement | null | undefined} card */
function moveTo(card) {
  if (!card) return;
  makeCurrent(card);
  card.setAttribute("open", "");
  one("summary", card).focus({ preventScroll: true });
  card.scrollIntoView({ block: "start" });
}

/** @param {number} step */
function moveBy(step) {
  const cards = all(".criterion");
  const card = cards[cards.indexOf(one(".criterion.current")) + step];
  if (!card) return;
  moveTo(card);
  showTabFor(card);
}

/** @param {string | null} criterion The only criterion to mark. Without one, all are. */
function setScope(criterion) {
  const { address } = one(".marking").dataset;
  go(() => (criterion ? `${address}&criterion=${encodeURIComponent(criterion)}` : `${address}`));
}

export function startRubric() {
  const linked = around(document.getElementById(decodeURIComponent(location.hash.slice(1))), ".criterion");
  makeCurrent(linked ?? all(".criterion.current")[0] ?? all(".criterion")[0]);
  if (linked) moveTo(linked);
  if (linked) showTabFor(linked);
  for (const type of /** @type {const} */ (["focusin", "click"])) on(type, ".criterion", makeCurrent);
  commands.set("j", () => moveBy(1));
  commands.set("k", () => moveBy(-1));
  commands.set("a", () => setScope(one(".marking").dataset.only ? null : criterionOf(one(".criterion.current"))));
  on("change", "#scope", (select) => setScope(/** @type {HTMLSelectElement} */ (select).value));

  on("change", "[data-seen]", saveField);
  on("change", "[data-deduct]", toggleDeduction);
  on("click", "[data-full-marks]", giveFullMarks);
  on("click", "[data-edit-deduction]", openDeductionForm);
  on("submit", "form.deduction", (form) => submitDeduction(form, "set-deduction"));
  on("click", "form.deduction [name=remove]", (button) => {
    submitDeduction(around(button, "form") ?? button, "remove-deduction");
  });
  on("reset", "form.deduction", (form) => {
    form.hidden = true;
    forgetUnsaved(request(form, "a deduction", []).key);
    moveTo(around(form, ".criterion"));
  });
  on("click", "[data-decide]", (button) => {
    const made = request(button, "the decision", [{ action: "decide", flag: button.dataset.decide, note: "" }]);
    save(() => made);
  });
  on("click", "[data-reopen]", (button) => {
    const made = request(button, "the reopened flag", [{ action: "reopen", flag: button.dataset.reopen }]);
    save(() => made);
  });
}
