// Saves edits one after another, undoes them, and keeps those that could not be saved.

import { all, around, one } from "./dom.js";
import { refresh, refreshIfChanged } from "./live.js";
import { removeProblem, showProblem, showStatus } from "./messages.js";
import { ask } from "./server.js";

/** @typedef {Record<string, unknown>} Edit The fields of a `SentEdit` in `edits.rs`. */

/**
 * @typedef {object} Request
 * @property {string} key A later request with the same key takes the place of one that failed.
 * @property {string} subject What is saved, such as "the score for q1 of ada".
 * @property {string} [typed] What was typed.
 * @property {Edit[]} edits
 */

/**
 * @typedef {object} Handlers
 * @property {(values: string[]) => void} [onSaved] It is given the value that each edit has left.
 * @property {() => void} [onDiscarded]
 */

const POLL_MILLISECONDS = 2000;
const MAX_UNDO_STEPS = 50;
const UNSAVED_PREFIX = "unsaved ";
/** The first part of the path is the server's secret, so each start has steps of its own. */
const UNDO_KEY = `undo ${location.pathname.split("/")[1]}`;

/** @type {Promise<unknown>} */
let lastTask = Promise.resolve();
let savingCount = 0;

/**
 * Runs a task once those before it are done, so that no answer overtakes another.
 * @template Result
 * @param {() => Promise<Result>} task
 */
function inTurn(task) {
  const result = lastTask.then(task, task);
  lastTask = result;
  return result;
}

export const whenIdle = () => inTurn(async () => {});
export const isSaving = () => savingCount > 0;

/**
 * Returns what an edit must say of the submission that an element belongs to.
 * @param {HTMLElement} element
 */
export function submissionOf(element) {
  const { student, work, name } = around(element, "[data-student]")?.dataset ?? {};
  return { student, work, name };
}

/**
 * Returns whether it was saved. The request is made only in its turn, from the page as it is then.
 * @param {() => Request} makeRequest
 * @param {Handlers} handlers
 * @returns {Promise<boolean>}
 */
export function save(makeRequest, handlers = {}) {
  savingCount += 1;
  showStatus("Saving…");
  return inTurn(async () => {
    const request = makeRequest();
    const answer = await ask("edits", request.edits);
    savingCount -= 1;
    if (!answer.ok) {
      showStatus("");
      keepUnsaved(request, answer.body, handlers);
      return false;
    }
    forgetUnsaved(request.key);
    handlers.onSaved?.(answer.body.values);
    const { changes } = answer.body;
    if (changes.length > 0) setUndoSteps([...undoSteps(), { subject: request.subject, changes }]);
    await refresh();
    showStatus(`Saved ${request.subject}.`);
    return true;
  });
}

/**
 * The browser stores the request, so it is offered again on any page, even after a restart.
 * @param {Request} request
 * @param {{ problem: string, theirs?: string, index?: number }} failure
 * @param {Handlers} handlers
 */
function keepUnsaved(request, failure, handlers) {
  /** @param {Edit[]} edits */
  const send = (edits) => save(() => ({ ...request, edits: edits.map(forWorkInView) }), handlers);
  const discard = () => {
    forgetUnsaved(request.key);
    handlers.onDiscarded?.();
    inTurn(refresh);
  };
  // Of several edits, only the one that was shown to be in conflict may be overruled.
  const overruling = request.edits.map((edit, index) =>
    index === failure.index ? { ...edit, seen: failure.theirs } : edit,
  );
  /** @type {Record<string, () => unknown>} */
  const choices =
    failure.theirs === undefined
      ? { "Try again": () => send(request.edits), Discard: discard }
      : { "Use mine": () => send(overruling), "Keep theirs": discard };
  const name = request.edits.length > 1 && request.edits[failure.index ?? -1]?.name;
  const problem = name ? `${name}: ${failure.problem}` : failure.problem;
  const typed = request.typed ? [`You typed: ${request.typed}`] : [];
  showProblem(request.key, `Not saved: ${request.subject}`, [problem, ...typed], choices);
  localStorage.setItem(UNSAVED_PREFIX + request.key, JSON.stringify(request));
}

/**
 * An edit that is tried again on the student's own page is meant for the work that the page shows.
 * @param {Edit} edit
 */
function forWorkInView(edit) {
  const inView = all(".marking").find((view) => view.dataset.student === edit.student);
  return inView ? { ...edit, work: inView.dataset.work } : edit;
}

/** @param {string} key */
export function forgetUnsaved(key) {
  removeProblem(key);
  localStorage.removeItem(UNSAVED_PREFIX + key);
}

/** @returns {{ subject: string, changes: unknown[] }[]} */
function undoSteps() {
  return JSON.parse(sessionStorage.getItem(UNDO_KEY) ?? "[]");
}

/** @param {{ subject: string, changes: unknown[] }[]} steps */
function setUndoSteps(steps) {
  sessionStorage.setItem(UNDO_KEY, JSON.stringify(steps.slice(-MAX_UNDO_STEPS)));
  one("#undo").toggleAttribute("disabled", steps.length === 0);
  one("#undo").title = steps.length === 0 ? "" : `Undo ${steps.at(-1)?.subject}`;
}

/** The steps are described with students' names, which may be about to be hidden. */
export function forgetNamesInUndoSteps() {
  setUndoSteps(undoSteps().map((step) => ({ ...step, subject: "an earlier change" })));
}

async function undo() {
  const steps = undoSteps();
  const step = steps.pop();
  if (!step) return;
  const answer = await ask("undo", step.changes);
  if (!answer.ok) {
    const skip = () => {
      setUndoSteps(undoSteps().filter((other) => JSON.stringify(other) !== JSON.stringify(step)));
      removeProblem("undo");
    };
    showProblem("undo", `Not undone: ${step.subject}`, [answer.body.problem], { "Leave it": skip });
    return;
  }
  removeProblem("undo");
  setUndoSteps(steps);
  await refresh();
  showStatus(`Undid ${step.subject}.`);
}

export function startSaving() {
  setUndoSteps(undoSteps());
  one("#undo").addEventListener("click", () => inTurn(undo));
  for (const [key, request] of Object.entries(localStorage)) {
    if (!key.startsWith(UNSAVED_PREFIX)) continue;
    keepUnsaved(JSON.parse(request), { problem: "An earlier try to save this failed." }, {});
  }
  const poll = async () => {
    if (!document.hidden) await inTurn(refreshIfChanged);
    setTimeout(poll, POLL_MILLISECONDS);
  };
  setTimeout(poll, POLL_MILLISECONDS);
}
