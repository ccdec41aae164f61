// The state as the settings of commands. Previews, downloads and copied commands all start here,
// so they cannot differ.

import { state } from "./state.js";

/** @import { Pair, Pose, Settings, Shot } from "./types.js" */

export const MAP_PIXELS = 128;

/** The keys that each group of settings is made from. */
export const SCENE_KEYS = /** @type {const} */ ([
  "source",
  "look",
  "projection",
  "fov",
  "viewHeight",
  "distance",
  "time",
  "shadows",
  "night-vision",
  "savePacks",
  "biome-tints",
  "entities",
  "hide",
  "players",
  "skin",
  "assets",
  "box",
  "background",
  "extra",
]);
export const PHOTO_KEYS = /** @type {const} */ (["quality", "exposure", "aperture", "focus", "sky"]);
export const WALL_KEYS = /** @type {const} */ (["source", "across", "down", "keepsShape", "crop", "fit"]);
export const COLOR_KEYS = /** @type {const} */ ([
  "style",
  "dither",
  "dither-strength",
  "brightness",
  "contrast",
  "saturation",
  "game-version",
  "caption",
  "overlay",
]);
export const BUILD_KEYS = /** @type {const} */ ([
  "stairs",
  "max-height",
  "supports",
  "water",
  "splits",
  "min-count",
  "near",
  "blocks",
  "ownBlocks",
  "stock",
  "only-stock",
]);

/** The `paths` of each quality. @type {Record<string, number | null | undefined>} */
const PATHS = { quick: 8, good: null, fine: 96, best: 512 };

/** The settings that only the photo look takes, each left to its default. */
const NO_PHOTO = Object.fromEntries(
  ["paths", "time-limit", "bounces", "no-denoise", "exposure", "aperture", "focus", "sky"].map((name) => [
    name,
    null,
  ]),
);

export const isPicture = () => state.source?.kind === "picture";

export const isClassic = () => state.look === "classic";

export const isPhoto = () => state.look === "photo";

export const projection = () => (isClassic() ? "perspective" : state.projection);

/** Whether there is anything to focus. */
export const hasLens = () => isPhoto() && projection() === "perspective";

/** The game look in place of the photo look, for a picture that must come at once.
 * @param {Settings} settings @returns {Settings} */
export function sketched(settings) {
  return settings.look === "photo" ? { ...settings, ...NO_PHOTO, look: "game", samples: 1 } : settings;
}

/** @template T @param {T} value @param {T} usual */
const unless = (value, usual) => (value === usual ? null : value);

/** @param {number} number @param {number} digits */
const rounded = (number, digits) => Number(number.toFixed(digits));

/** @param {string} size As in `640x360`. */
export const sides = (size) => /** @type {Pair} */ (size.split("x").map(Number));

/** How the world is drawn, from wherever. @returns {Settings} */
export function scene() {
  const source = state.source?.path ?? null;
  const background = state.background || null;
  if (isPicture()) return { source, background, ...state.extra, ...NO_PHOTO };
  const game = {
    time: unless(state.time, 6000),
    shadows: state.shadows,
    "night-vision": state["night-vision"],
    "no-save-packs": !state.savePacks,
    projection: unless(state.projection, "perspective"),
    hide: state.entities ? state.hide : ["@e"],
    players: state.entities && state.players,
    skin: state.entities && state.players ? state.skin : [],
  };
  return {
    source,
    look: state.look,
    fov: projection() === "orthographic" ? state.viewHeight : state.fov,
    distance: state.distance,
    box: state.box.trim() || null,
    background,
    assets: state.assets,
    ...(isClassic() ? { "biome-tints": state["biome-tints"] } : game),
    ...state.extra,
    ...(isPhoto() ? photo() : NO_PHOTO),
  };
}

/** @returns {Settings} */
function photo() {
  const aperture = hasLens() ? unless(state.aperture, 0) : null;
  return {
    samples: null,
    shadows: null,
    paths: state.quality in PATHS ? (PATHS[state.quality] ?? null) : Number(state.quality),
    exposure: unless(state.exposure, 0),
    aperture,
    focus: aperture && state.focus,
    sky: state.sky || null,
  };
}

/** With its pose, if the source is a world. @param {Pose | null} pose @returns {Settings} */
export function view(pose = state.pose) {
  if (!pose) return scene();
  return {
    ...scene(),
    pos: pose.pos.map((axis) => rounded(axis, 3)),
    yaw: rounded(pose.yaw, 2),
    pitch: rounded(pose.pitch, 2),
    dimension: pose.dimension,
  };
}

/** What is laid over the finished picture. @returns {Settings} */
export const stamps = () => ({ caption: state.caption.trim() || null, overlay: state.overlay || null });

/** Whether the world that maps go into may be open, and where its server's console is. */
export const access = () => ({ live: state.live, rcon: (state.live && state.rcon.trim()) || null });

/** The part of the picture that is used, and how it goes into its frame. @returns {Settings} */
export function cut() {
  return isPicture() ? { crop: state.crop, fit: unless(state.fit, "crop") } : {};
}

/** How a picture becomes a wall of maps. @returns {Settings} */
export function wall() {
  const isDithered = state.dither !== "none";
  return {
    maps: isPicture() && state.keepsShape ? `${state.across}x` : `${state.across}x${state.down}`,
    ...cut(),
    style: isPicture() ? unless(state.style, "auto") : null,
    dither: unless(state.dither, "auto"),
    "dither-strength": isDithered ? unless(state["dither-strength"], 1) : null,
    brightness: unless(state.brightness, 1),
    contrast: unless(state.contrast, 1),
    saturation: unless(state.saturation, 1),
    "game-version": state["game-version"].trim() || null,
  };
}

/** @param {Settings} [more] @returns {Shot} */
export function wallShot(more) {
  return { command: "render", settings: { ...view(), ...wall(), ...stamps(), colors: "map", ...more } };
}

/** @param {Settings} [more] @returns {Shot} */
export function buildShot(more) {
  const rules = {
    stairs: unless(state.stairs, "valley"),
    "max-height": state["max-height"] || null,
    supports: unless(state.supports, "needed"),
    water: state.water,
    "min-count": state["min-count"] || null,
    near: state.near.trim() || null,
    split: state.splits ? "1x1" : null,
    blocks: state.blocks === "own" ? (state.ownBlocks?.path ?? null) : unless(state.blocks, "all"),
    stock: state.stock || null,
    "only-stock": state["only-stock"] && state.stock !== "",
  };
  return {
    command: "schematic",
    settings: { ...view(), ...wall(), ...stamps(), shades: null, ...rules, ...more },
  };
}

/** Whether the camera's frame is a wall of maps, and not a size in pixels. */
export const isWallFramed = () => state.frame === "wall" || state.mapColors;

/** The size of what the camera or the film makes. @returns {Pair} */
export function frameSize() {
  if (isWallFramed()) return [state.across * MAP_PIXELS, state.down * MAP_PIXELS];
  return sides(state.screen === "film" ? state.filmSize : state.size);
}

/** The camera's or the film's size and colours. @returns {Settings} */
export function framing() {
  if (state.mapColors) return { ...wall(), colors: "map" };
  /** @type {Settings} */
  const smooth = state.look === "game" && !("samples" in state.extra) ? { samples: 2 } : {};
  return { size: frameSize().join("x"), ...smooth };
}

/** @param {Settings} [more] @returns {Shot} */
export function cameraShot(more) {
  return { command: "render", settings: { ...view(), ...framing(), ...stamps(), ...more } };
}

/** @param {Settings} more @returns {Shot} */
export function filmShot(more) {
  const { course, backups } = state;
  const camera = course ? { ...scene(), path: course.path } : view();
  /** @type {Settings} */
  const settings = { ...camera, ...stamps(), fps: state.fps, hold: state.hold || null, ...more };
  if (backups) {
    // The flight keeps its pace, unless that would leave backups out.
    const seconds = state.keyframes.slice(1).reduce((sum, keyframe) => sum + keyframe.seconds, 0);
    const frames = Math.max(Math.round(seconds * Number(settings.fps)) + 1, backups.count);
    Object.assign(settings, { source: backups.path, frames: course ? frames : null });
  }
  return { command: "animate", settings };
}
