// Decides or comments on a group of students at once, and loads the evidence for each.

import { all, around, control, on, one } from "./dom.js";
import { showStatus } from "./messages.js";
import { save, submissionOf } from "./saving.js";
import { ask } from "./server.js";

/**
 * @param {HTMLElement} form
 * @param {HTMLElement} member
 */
function editsFor(form, member) {
  const { criterion } = form.dataset;
  const [score, deduction, comment, note] = ["score", "deduction", "comment", "note"].map((name) =>
    control(form, name).value.trim(),
  );
  const actions = [];
  if (score) actions.push({ action: "score", value: score, seen: one("[data-score]", member).dataset.score });
  if (deduction) actions.push({ action: "deduct", id: deduction, is_given: true });
  if (comment) actions.push({ action: "add-to-comment", value: comment });
  for (const flag of JSON.parse(member.dataset.flags ?? "[]")) actions.push({ action: "decide", flag, note });
  return actions.map((action) => ({ ...submissionOf(member), criterion: criterion || null, ...action }));
}

/** @param {HTMLElement} form */
function submit(form) {
  const members = all("[name=member]:checked", form).map((box) => around(box, "li") ?? box);
  const edits = members.flatMap((member) => editsFor(form, member));
  if (edits.length === 0) {
    showStatus(members.length === 0 ? "Tick at least one student." : "Give a score, a deduction or a comment.");
    return;
  }
  const who = members.length === 1 ? edits[0].name : `${members.length} students`;
  const subject = `${form.dataset.subject} for ${who}`;
  const typed = control(form, "comment").value;
  const clear = () => {
    for (const name of ["score", "deduction", "comment", "note"]) control(form, name).value = "";
  };
  save(() => ({ key: form.id, subject, typed, edits }), { onSaved: clear, onDiscarded: clear });
}

/** Evidence is loaded as it comes into view, since a group may have hundreds of students. */
const observer = new IntersectionObserver(
  async (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      const answer = await ask(around(target, "[data-evidence]")?.dataset.evidence ?? "");
      if (answer.ok) target.innerHTML = answer.body;
      else target.textContent = "The evidence could not be loaded. Load the page again.";
    }
  },
  { rootMargin: "400px" },
);

function watchEvidence() {
  for (const evidence of all(".evidence:empty")) observer.observe(evidence);
}

export function startGroups() {
  on("submit", "form.group", submit);
  watchEvidence();
  document.addEventListener("refreshed", watchEvidence);
}
