// Writes, changes and removes comments on lines of source.

import { all, around, control, on, one, unsavedFields } from "./dom.js";
import { showTab } from "./files.js";
import { showStatus } from "./messages.js";
import { save, submissionOf } from "./saving.js";

/** The file that the open form is about. */
let file = "";
/** @type {DOMStringMap | undefined} The comment that the form is changing, if it is not a new one. */
let original;

const form = () => /** @type {HTMLFormElement} */ (one("#line-comment"));

/** @param {DOMStringMap} comment */
function linesOf(comment) {
  const [first, last] = [Number(comment.first), Number(comment.last)];
  return { file: comment.file, first, last, outdated: Boolean(comment.outdated) };
}

/** @param {ReturnType<typeof linesOf>} lines */
function commentAt(lines) {
  const comments = all("#line-comments [data-file]").map((card) => card.dataset);
  return comments.find((comment) => JSON.stringify(linesOf(comment)) === JSON.stringify(lines));
}

function chosenLines() {
  const ends = [control(form(), "first"), control(form(), "last")].map((field) => Number(field.value));
  return { file, first: Math.min(...ends), last: Math.max(...ends), outdated: false };
}

function markChosenLines() {
  const { first, last } = chosenLines();
  for (const line of all(".line.chosen")) line.classList.remove("chosen");
  const panel = all("[data-source]").find((each) => each.dataset.panel === file);
  if (form().hidden || !panel || first < 1) return;
  for (const line of all(".line", panel).slice(first - 1, last)) line.classList.add("chosen");
}

/**
 * @param {string} path
 * @param {string} first
 * @param {string} last
 */
function openForm(path, first, last) {
  if (path !== file) original = undefined;
  file = path;
  form().hidden = false;
  control(form(), "first").value = first;
  control(form(), "last").value = last;
  markChosenLines();
  control(form(), first ? "comment" : "first").focus();
}

/** @param {DOMStringMap} comment */
function removalOf(comment) {
  const edit = { action: "comment-on-lines", lines: linesOf(comment), value: "", seen: comment.comment };
  return { ...submissionOf(form()), ...edit };
}

function submit() {
  const submission = submissionOf(form());
  const lines = chosenLines();
  const typed = control(form(), "comment").value;
  const isInPlace = original && JSON.stringify(linesOf(original)) === JSON.stringify(lines);
  // A second comment on the same lines is added to the first.
  const earlier = isInPlace ? undefined : commentAt(lines)?.comment;
  const seen = (isInPlace ? original?.comment : earlier) ?? "";
  const edit = {
    ...submission,
    action: "comment-on-lines",
    lines,
    value: earlier ? `${earlier}\n${typed}` : typed,
    seen,
  };
  const edits = original && !isInPlace ? [removalOf(original), edit] : [edit];
  const subject = `the comment on line ${lines.first} of ${submission.name}`;
  const key = `lines ${submission.student} ${file} ${lines.first}`;
  const close = () => {
    if (control(form(), "comment").value === typed) form().reset();
  };
  save(() => ({ key, subject, typed, edits }), { onSaved: close, onDiscarded: close });
}

export function startLineComments() {
  const fileAround = (/** @type {HTMLElement} */ inner) => around(inner, "[data-panel]")?.dataset.panel ?? "";
  on("click", ".files .line small", (number, event) => {
    const isExtending = event.shiftKey && !form().hidden && fileAround(number) === file;
    const first = isExtending ? control(form(), "first").value : number.textContent;
    openForm(fileAround(number), first, number.textContent);
  });
  on("click", "[data-comment-on-lines]", (button) => openForm(fileAround(button), "", ""));
  on("click", "[data-edit-line-comment]", (button) => {
    if (unsavedFields(form()).length > 0) return showStatus("Save or cancel the open comment first.");
    const comment = around(button, "[data-file]")?.dataset ?? {};
    showTab(comment.file);
    openForm(comment.file ?? "", comment.first ?? "", comment.last ?? "");
    original = comment;
    control(form(), "comment").value = comment.comment ?? "";
    all(".line.chosen")[0]?.scrollIntoView({ block: "center" });
  });
  on("click", "[data-remove-line-comment]", (button) => {
    const comment = around(button, "[data-file]")?.dataset ?? {};
    const edit = removalOf(comment);
    const subject = `the removal of the comment on line ${comment.first} of ${edit.name}`;
    save(() => ({ key: `lines ${edit.student} ${comment.file} ${comment.first}`, subject, edits: [edit] }));
  });
  on("input", "#line-comment [name=first]", () => {
    control(form(), "last").value = control(form(), "first").value;
  });
  on("input", "#line-comment input", () => {
    markChosenLines();
    all(".line.chosen").at(-1)?.scrollIntoView({ block: "nearest" });
  });
  form().addEventListener("submit", submit);
  form().addEventListener("reset", () => {
    form().hidden = true;
    original = undefined;
    markChosenLines();
    one(".panels").focus();
  });
}
