// All that the user has chosen, in one place, so that a reload can bring it back.
// A key that is also an option of the command line has that option's name.

import { keep, recall } from "./storage.js";

/** @import { Atlas, Keyframe, Pose, Screen, Settings, Source, Stance, World } from "./types.js" */

const SAVE_DELAY_MS = 500;

/** What belongs to one source, and starts afresh with the next. */
export const ofSource = () => ({
  source: /** @type {Source | null} */ (null),
  pose: /** @type {Pose | null} */ (null),
  box: "",
  /** A point, or blocks ahead. */
  focus: /** @type {number[] | number | null} */ (null),
  hide: /** @type {string[]} */ ([]),
  crop: /** @type {number[] | null} */ (null),
  brightness: 1,
  contrast: 1,
  saturation: 1,
  style: "auto",
  background: "",
  caption: "",
  overlay: "",
  /** The folder that a timelapse shows in place of the source. */
  backups: /** @type {{path: string, count: number} | null} */ (null),
  bundleName: "",
  keyframes: /** @type {Keyframe[]} */ ([]),
  artView: "compare",
  /** Options of the command line that have no control. */
  extra: /** @type {Settings} */ ({}),
});

/** What is worked out anew after a reload. */
const derived = {
  atlas: /** @type {Atlas | null} */ (null),
  course: /** @type {{path: string, poses: Stance[]} | null} */ (null),
};

export const state = {
  ...ofSource(),
  ...derived,
  screen: /** @type {Screen} */ ("start"),

  tool: "",
  speed: 12,
  look: "game",
  projection: "perspective",
  fov: 70,
  /** The `fov` of an orthographic view. */
  viewHeight: 96,
  distance: 256,
  time: 6000,
  shadows: false,
  "night-vision": false,
  /** One of the names of a number of `paths`, or the command line's number. */
  quality: "good",
  exposure: 0,
  aperture: 0,
  /** A colour in hex, or a file. */
  sky: "",
  savePacks: true,
  "biome-tints": false,
  entities: true,
  players: false,
  skin: /** @type {string[]} */ ([]),
  assets: /** @type {string[]} */ ([]),
  frame: "picture",
  size: "1920x1080",
  mapColors: false,

  artKind: "maps",
  artTab: "picture",
  across: 2,
  down: 2,
  keepsShape: true,
  grid: true,
  fit: "crop",
  dither: "auto",
  "dither-strength": 1,
  "game-version": "",

  stairs: "valley",
  "max-height": 0,
  supports: "needed",
  water: false,
  splits: false,
  "min-count": 0,
  near: "",
  /** A preset, or "own". */
  blocks: "all",
  ownBlocks: /** @type {{names: string[], path: string} | null} */ (null),
  stock: "",
  stockText: "",
  "only-stock": false,

  filmSize: "640x360",
  fps: 20,
  hold: 0,
  maxMegabytes: 8,

  into: /** @type {World | null} */ (null),
  live: false,
  rcon: "",
  every: "",
};

/** @typedef {typeof state} State */
/** @typedef {keyof State} Key */

/** @type {{keys: readonly Key[], react: () => void}[]} */
const watchers = [];
let run = 0;
let saving = 0;

/** Calls `react` now, and whenever one of the keys changes. @param {readonly Key[]} keys @param {() => void} react */
export function watch(keys, react) {
  watchers.push({ keys, react });
  react();
}

/** @param {Partial<State>} changes */
export function set(changes) {
  const changed = /** @type {Key[]} */ (Object.keys(changes)).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const { keys, react } of watchers) {
    if (keys.some((key) => changed.includes(key))) react();
  }
  if (!saving) saving = setTimeout(save, SAVE_DELAY_MS);
}

function save() {
  saving = 0;
  keep("state", { run, state: { ...state, ...derived } });
}

/** Says whether there was anything of this run of the program. @param {number} thisRun */
export function restore(thisRun) {
  run = thisRun;
  addEventListener("pagehide", save);
  const kept = recall("state");
  if (kept?.run !== run || kept.state.screen === "opening") return false;
  Object.assign(state, kept.state);
  return true;
}
