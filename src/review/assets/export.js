// Shows what an export would change, and downloads it.

import { control, make, on, one } from "./dom.js";
import { ask } from "./server.js";

/** The fingerprint of the export that the preview shows. */
let previewed = "";
let latestRequest = 0;

/**
 * @param {HTMLInputElement} input
 * @returns {Promise<{ name: string, base64: string } | null>}
 */
function readFile(input) {
  const file = input.files?.[0];
  if (!file) return Promise.resolve(null);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} has changed or cannot be read; choose it again.`));
    reader.readAsDataURL(file);
  });
}

/** @param {string} text */
function problem(text) {
  const paragraph = make("p", text);
  paragraph.className = "problem";
  return paragraph;
}

/**
 * Shows the preview, and returns the answer unless it failed or a later one is on its way.
 * @param {string | null} wanted
 */
async function requestExport(wanted) {
  const form = one("#export");
  const number = ++latestRequest;
  try {
    const answer = await ask("export", {
      assignment: form.dataset.assignment,
      gradebook: await readFile(control(form, "gradebook")),
      groups: await readFile(control(form, "groups")),
      column: control(form, "column").value,
      scale: control(form, "scale").checked,
      wanted,
    });
    if (number !== latestRequest) return null;
    if (!answer.ok) throw new Error(answer.body.problem);
    one("#preview").innerHTML = answer.body.preview;
    previewed = answer.body.fingerprint;
    return answer.body;
  } catch (error) {
    one("#preview").replaceChildren(problem(`Cannot export: ${error instanceof Error ? error.message : error}`));
    return null;
  }
}

/** @param {HTMLElement} button */
async function download(button) {
  const wanted = button.dataset.download ?? "";
  const seen = previewed;
  const exported = await requestExport(wanted);
  if (!exported) return;
  if (exported.fingerprint !== seen) {
    one("#preview").prepend(problem("The marks have changed. Look at this list again, and then download."));
    return;
  }
  const bytes = Uint8Array.from(atob(exported.base64), (character) => character.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  const gradebookName = control(one("#export"), "gradebook").files?.[0]?.name;
  link.download = wanted === "gradebook" ? `filled-${gradebookName}` : "feedback.zip";
  link.click();
}

export function startExport() {
  on("change", "#export", () => requestExport(null));
  on("click", "[data-download]", download);
  requestExport(null);
}
