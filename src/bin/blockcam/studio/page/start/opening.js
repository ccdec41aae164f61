// Opens a source, and remembers it for another day.

import { resolve } from "../core/aiming.js";
import { call } from "../core/server.js";
import { MAP_PIXELS, sides } from "../core/shots.js";
import { ofSource, set, state } from "../core/state.js";
import { keep, recall } from "../core/storage.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";

/** @import { Settings, Source } from "../core/types.js" */

const MAX_RECENT = 8;

/** The settings that say where the camera stands. */
const VIEWPOINT = ["pos", "yaw", "pitch", "tp", "as", "take", "facing", "dimension", "seed"];

/** @returns {Pick<Source, "path" | "name" | "kind" | "version">[]} */
export const recentSources = () => recall("recent") ?? [];

/** Leaves all as it was if the source cannot be opened.
 * @param {string} path One that the server has given out. @param {Settings} [given] The command line's. */
export async function openSource(path, given = {}) {
  /** @type {Source} */
  const source = await call("source", { path });
  const screen = source.kind === "picture" ? "art" : "camera";
  if (path === state.source?.path) return set({ source, screen });
  if (!(await mayDropKeyframes())) return;

  const before = { ...state };
  const into = source.takesMaps ? source : state.into;
  set({
    ...ofSource(),
    screen: "opening",
    source,
    into,
    across: source.kind === "picture" ? 2 : 3,
    down: 2,
    ...controlsFor(given),
  });
  try {
    if (source.kind !== "picture") await takeFirstView(given);
  } catch (error) {
    set({ ...before, screen: before.source ? before.screen : "start" });
    throw error;
  }
  set({ screen });
  if (source.isLasting) {
    const { name, kind, version } = source;
    const others = recentSources().filter((recent) => recent.path !== path);
    keep("recent", [{ path, name, kind, version }, ...others].slice(0, MAX_RECENT));
  }
}

/** Starts with what the command line said. @param {Settings} given */
export async function openFirst({ source, ...given }) {
  if (typeof source !== "string") return set(controlsFor(given));
  await openSource(source, given).finally(() => state.source || set({ screen: "start" }));
}

/** @param {Settings} given */
async function takeFirstView(given) {
  const viewpoint = Object.fromEntries(Object.entries(given).filter(([name]) => VIEWPOINT.includes(name)));
  const { pose, distance } = await resolve({ distance: given.distance ?? null, ...viewpoint });
  set({ pose, distance: Math.max(distance, state.distance) });
}

/** Puts each setting into its control, and keeps those that have none. @param {Settings} given */
function controlsFor({ maps, colors, ...given }) {
  /** @type {Record<string, unknown>} */
  const controls = {};
  /** @type {Settings} */
  const extra = {};
  for (const [name, value] of Object.entries(given)) {
    if (name === "fov" && given.projection === "orthographic") controls.viewHeight = value;
    else if (name === "paths") controls.quality = String(value);
    else if (name === "crop") controls.crop = String(value).split(",").map(Number);
    else if (name === "size" && !sides(String(value)).every(Boolean)) maps = mapsFor(String(value));
    else if (name in state) controls[name] = value;
    else if (!VIEWPOINT.includes(name)) extra[name] = value;
  }
  if (maps) {
    const [across, down] = sides(String(maps));
    Object.assign(controls, {
      frame: "wall",
      across: across || down,
      down: down || across,
      keepsShape: !down,
    });
  }
  if (Array.isArray(given.skin) && given.skin.length > 0) controls.players = true;
  return { ...controls, extra, ...(colors === "map" ? { mapColors: true } : {}) };
}

/** @param {string} size In pixels, with a side left open. */
const mapsFor = (size) =>
  sides(size)
    .map((side) => Math.ceil(side / MAP_PIXELS) || "")
    .join("x");

/** @returns {Promise<boolean> | boolean} */
function mayDropKeyframes() {
  if (state.keyframes.length === 0) return true;
  const dialog = openDialog(
    "Leave your film?",
    h("p", {}, `Its ${counted(state.keyframes.length, "keyframe")} will be lost, unless you saved the path.`),
    h(
      "footer",
      {},
      button("Stay", () => dialog.close()),
      button("Leave", () => dialog.close("leave"), { kind: "primary" }),
    ),
  );
  return new Promise((answer) =>
    dialog.addEventListener("close", () => answer(dialog.returnValue === "leave")),
  );
}
