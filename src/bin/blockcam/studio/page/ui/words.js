// The program's names and numbers, in a player's words.

/** What the controls call the settings that messages name. @type {Record<string, string | undefined>} */
const LABELS = {
  aperture: "Blur",
  exposure: "Brightness",
  focus: "Focus",
  paths: "Quality",
  sky: "Sky",
  assets: "Textures",
  background: "Background",
  blocks: "Set of blocks",
  box: "Cut-out",
  caption: "Caption",
  crop: "Crop",
  distance: "View distance",
  dither: "Dithering",
  fit: "Other shapes",
  fov: "Field of view",
  fps: "Frames a second",
  "game-version": "Minecraft version",
  hold: "Rest at the end",
  live: "The world is open",
  maps: "Maps across",
  "max-height": "Height limit",
  "max-size": "Size limit",
  "min-count": "Leave out rare blocks",
  name: "Name",
  near: "Where you will build",
  "only-stock": "Use nothing else",
  overlay: "Logo",
  rcon: "RCON address",
  split: "A file for each map",
  stock: "Your stock",
  style: "Style",
  supports: "Supports",
  tp: "F3+C line",
  water: "Water blues",
};

/** The folders of uploads and results, which mean nothing to the user. */
const OWN_FOLDER = /(?:[A-Z]:|\/)[^:;]*?blockcam-studio-\w+[\\/](?:\w+[\\/])?/g;

/** A message of the library as a sentence. @param {string} message */
export function sentence(message) {
  const labelled = message
    .replace(OWN_FOLDER, "")
    .replace(/`([a-z-]+)`/g, (_, name) => `“${LABELS[name] ?? name}”`);
  const ended = /[.!?]$/.test(labelled) ? labelled : `${labelled}.`;
  // A file's name keeps its case.
  return ended.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** `Red wool`, for `minecraft:red_wool`. @param {string} id */
export function plainName(id) {
  const words = id.replace(/^minecraft:/, "").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} path */
export const fileName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** A world's version, after its folder if that has another name, since many are called "New World".
 * @param {import("../core/types.js").World} world */
export function worldDetail({ name, path, version }) {
  return [fileName(path) !== name && fileName(path), version].filter(Boolean).join(" · ");
}

/** @param {number} ticks */
export function clock(ticks) {
  const minutes = Math.round(((ticks + 6000) % 24000) * 0.06);
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;
