// Sends requests to the server.

/**
 * A failure has a `problem`. A conflict also has the value that is now saved, as `theirs`.
 * @typedef {{ ok: boolean, status: number, body: any }} Answer
 */

const STOPPED = "The server has stopped. Start `grader review` again, and open the address that it prints.";

/**
 * Posts the body if there is one. It never throws.
 * @param {string} address
 * @param {unknown} [body]
 * @returns {Promise<Answer>}
 */
export async function ask(address, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body === undefined ? {} : { method: "POST", headers, body: JSON.stringify(body) };
  try {
    const response = await fetch(address, options);
    // A server that has been started again has another secret.
    if (response.status === 403) return { ok: false, status: 0, body: { problem: STOPPED } };
    const isJson = response.headers.get("Content-Type") === "application/json";
    const text = await response.text();
    const answered = isJson ? JSON.parse(text) : response.ok ? text : { problem: text };
    return { ok: response.ok, status: response.status, body: answered };
  } catch {
    return { ok: false, status: 0, body: { problem: STOPPED } };
  }
}
