// Small pictures, drawn one after the other and only once they are in sight.

import { callForPixels } from "../core/server.js";
import { sketched } from "../core/shots.js";
import { h, paint } from "./dom.js";

/** @import { Settings } from "../core/types.js" */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** It stays blank if the source cannot be drawn; opening that tells why.
 * @param {() => Promise<Settings> | Settings} settings */
export function thumbnail(settings) {
  const canvas = h("canvas", { className: "thumbnail", ariaHidden: "true" });
  let controller = new AbortController();

  /** @param {AbortSignal} signal */
  async function draw(signal) {
    if (signal.aborted) return;
    const shot = { command: "render", settings: sketched(await settings()) };
    const { head, body } = await callForPixels("picture", shot, signal);
    paint(canvas, head.size, body).classList.add("ready");
    observer.disconnect();
  }

  const observer = new IntersectionObserver((entries) => {
    controller.abort();
    if (!entries.at(-1)?.isIntersecting) return;
    controller = new AbortController();
    const { signal } = controller;
    queue = queue.then(() => draw(signal)).catch(() => {});
  });
  observer.observe(canvas);
  return canvas;
}
