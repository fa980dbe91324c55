// Dismisses a similar pair, notes it, or reopens it.

import { control, on, one } from "./dom.js";
import { save, submissionOf } from "./saving.js";

/**
 * @param {HTMLElement} form
 * @param {SubmitEvent} event
 */
function submit(form, event) {
  const note = control(form, "note");
  // Ctrl+Enter has no button, and saves the note under the verdict that the pair has.
  const verdict = event.submitter?.getAttribute("value") ?? one("[data-decision]", form).dataset.verdict;
  const typed = note.value;
  const makeRequest = () => {
    const submission = submissionOf(form);
    const { other, pairWork } = form.dataset;
    const seen = one("[data-decision]", form).dataset.decision;
    const edit = { action: "decide-pair", other, pair_work: pairWork, verdict: verdict || null, note: typed, seen };
    const key = `pair ${submission.student} ${pairWork}`;
    return { key, subject: `the decision on ${submission.name}`, typed, edits: [{ ...submission, ...edit }] };
  };
  // The field then holds nothing unsaved, and follows the saved note again.
  const settle = () => {
    note.defaultValue = typed;
  };
  save(makeRequest, { onSaved: settle, onDiscarded: settle });
}

export function startPairs() {
  on("submit", "form#pair", submit);
}
