// Converts the picture anew at each change, and hands the result to whatever shows it.

import {
  BUILD_KEYS,
  buildShot,
  COLOR_KEYS,
  MAP_PIXELS,
  PHOTO_KEYS,
  SCENE_KEYS,
  WALL_KEYS,
  wallShot,
} from "../core/shots.js";
import { FrameSocket } from "../core/socket.js";
import { state, watch } from "../core/state.js";
import { h, paint } from "../ui/dom.js";
import { clearProblems, showProblem } from "../ui/notices.js";

/** @import { Packet, Pair, Report } from "../core/types.js" */

/**
 * @typedef {object} Build As `schematic --json` prints it.
 * @property {string} version
 * @property {number} blocks
 * @property {[number, number, number]} size
 * @property {{x: number, z: number}} corner
 * @property {{block: string, count: number}[]} materials
 * @property {{item: string, count: number}[]} raw_materials
 */

/**
 * @typedef {object} Result
 * @property {HTMLCanvasElement} image
 * @property {Pair} size
 * @property {Pair} maps
 * @property {string | null} style What an image was treated as.
 * @property {Report} report
 * @property {Build | null} build
 * @property {(x: number, y: number) => {block: string, layer: number} | null} blockAt
 */

/** A quick conversion may finish first, so that a slider shows results while it is dragged. */
const PATIENCE_MS = 200;

const KEYS = /** @type {const} */ ([
  ...SCENE_KEYS,
  ...PHOTO_KEYS,
  ...WALL_KEYS,
  ...COLOR_KEYS,
  ...BUILD_KEYS,
  "artKind",
  "screen",
]);

/** @type {((result: Result) => void)[]} */
const listeners = [];

export const isBuild = () => state.artKind === "build";

/** @param {(result: Result) => void} listener */
export function onResult(listener) {
  listeners.push(listener);
}

/** @param {HTMLElement} screen */
export function followSettings(screen) {
  const socket = new FrameSocket();
  /** Runs out if the conversion under way is slow. */
  let patience = 0;
  let isStale = false;

  async function convert() {
    clearTimeout(patience);
    isStale = false;
    screen.ariaBusy = "true";
    patience = setTimeout(proceed, PATIENCE_MS);
    try {
      const packet = await socket.draw(isBuild() ? buildShot() : wallShot());
      if (!packet) return;
      clearProblems(screen);
      screen.classList.remove("failed");
      const result = resultOf(packet);
      for (const listener of listeners) listener(result);
    } catch (error) {
      clearProblems(screen);
      screen.classList.add("failed");
      showProblem(error);
    }
    screen.ariaBusy = "false";
    proceed();
  }

  function proceed() {
    clearTimeout(patience);
    patience = 0;
    if (isStale && state.screen === "art") convert();
  }

  watch(KEYS, () => {
    if (state.screen !== "art") return socket.cancel();
    isStale = true;
    if (!patience) convert();
  });
}

/** @param {Packet} packet @returns {Result} */
function resultOf({ head, body }) {
  const [width, height] = head.size;
  const tops = new Uint16Array(body.buffer, body.byteOffset + width * height * 4);
  return {
    image: paint(h("canvas"), head.size, body),
    size: head.size,
    maps: [Math.ceil(width / MAP_PIXELS), Math.ceil(height / MAP_PIXELS)],
    style: head.style,
    report: head.report,
    build: head.build ?? null,
    blockAt(x, y) {
      const [index, layer = 0] = tops.subarray(2 * (y * width + x));
      return index ? { block: head.palette[index], layer } : null;
    },
  };
}
