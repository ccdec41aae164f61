// The blocks that a build can use, with their textures.

import { callForPixels } from "../core/server.js";
import { state } from "../core/state.js";
import { h, paint } from "../ui/dom.js";

/** @typedef {{block: string, rgb: number[], presets: string[], picture: () => HTMLCanvasElement}} Swatch */

let subject = "";
/** @type {Promise<Swatch[]>} */
let loading = Promise.resolve([]);

/** In the order in which a build prefers them. @param {unknown} version That of the latest result. */
export function swatches(version) {
  const settings = { source: state.source?.path, assets: state.assets, "game-version": version };
  if (subject !== JSON.stringify(settings)) {
    subject = JSON.stringify(settings);
    loading = callForPixels("swatches", { command: "render", settings }).then(({ head, body }) => {
      const { side } = head;
      return head.swatches.map((/** @type {Swatch} */ swatch, /** @type {number} */ index) => ({
        ...swatch,
        picture: () =>
          paint(h("canvas", { className: "texture" }), [side, side], body.subarray(index * side * side * 4)),
      }));
    });
  }
  return loading;
}
