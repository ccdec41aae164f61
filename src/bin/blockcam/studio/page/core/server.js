// Requests to the program. Addresses are relative, so each carries the secret that the page's has.

/** @import { Fault, Packet } from "./types.js" */

/** The server refuses more. */
const MAX_UPLOAD_BYTES = 128 * 2 ** 20;

/** A failure that has words for the user. */
export class Problem extends Error {
  /** @param {Fault} fault */
  constructor({ kind, message, setting }) {
    super(message);
    this.kind = kind;
    this.setting = setting ?? null;
  }

  /** @param {string} message @param {string} [setting] */
  static saying(message, setting) {
    return new Problem({ kind: "usage", message, setting });
  }

  static stopped() {
    return new Problem({ kind: "stopped", message: "The studio has stopped." });
  }
}

/** @param {string} route @param {RequestInit} init */
async function post(route, init) {
  const response = await fetch(`api/${route}`, { method: "POST", ...init }).catch((error) => {
    throw init.signal?.aborted ? error : Problem.stopped();
  });
  if (response.ok) return response;
  // Another run has taken the port, and has another secret.
  if (response.status === 403) throw Problem.stopped();
  const isOurs = response.headers.get("content-type") === "application/json";
  throw isOurs ? new Problem((await response.json()).problem) : Problem.saying(await response.text());
}

/** @param {string} route @param {unknown} body @param {AbortSignal} [signal] Cancels the job. */
export function send(route, body, signal) {
  return post(route, { body: JSON.stringify(body), headers: { "content-type": "application/json" }, signal });
}

/** @param {string} route @param {unknown} [body] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function call(route, body = {}, signal = undefined) {
  return (await send(route, body, signal)).json();
}

/** @param {string} route @param {unknown} body @param {AbortSignal} [signal] */
export async function callForPixels(route, body, signal) {
  return unpack(await (await send(route, body, signal)).arrayBuffer());
}

/** @param {ArrayBuffer} bytes @returns {Packet} */
export function unpack(bytes) {
  const length = new DataView(bytes).getUint32(0, true);
  const head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
  return { head, body: new Uint8ClampedArray(bytes, 4 + length) };
}

/** @param {File} file @returns {Promise<string>} The path that settings can name it by. */
export async function upload(file) {
  if (file.size > MAX_UPLOAD_BYTES) {
    throw Problem.saying(`${file.name} is over 128 MB. Open it with “Browse”, which copies nothing.`);
  }
  // Read first, since a folder would fail in the request as if the server had gone.
  const body = await file.arrayBuffer().catch(() => {
    throw Problem.saying(`${file.name} cannot be read. If it is a folder, open it with “Browse”.`);
  });
  return (await post(`upload?${new URLSearchParams({ path: file.name })}`, { body })).json();
}

/** Gives a signal for each request of a series, and aborts the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
