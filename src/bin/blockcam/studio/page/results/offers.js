// What each screen can make.

import { Problem } from "../core/server.js";
import {
  access,
  buildShot,
  cameraShot,
  filmShot,
  framing,
  isPhoto,
  view,
  wall,
  wallShot,
} from "../core/shots.js";
import { state } from "../core/state.js";

/** @import { Settings, Shot } from "../core/types.js" */

/** A wall changes once a tick at most. */
const MAX_WALL_FPS = 20;

/** `asks` names the questions that come before it is made.
 * @typedef {{label: string, detail: string, shot: Shot, asks?: "limit" | "bundle"}} Offer */

/** The files, with the most usual first. @returns {Offer[]} */
export function downloads() {
  if (state.screen === "art" && state.artKind === "build") return pictureFiles();
  const name = state.bundleName.trim() || defaultName();
  const shot = maps({ bundle: `${name}.zip`, name, "game-version": state["game-version"].trim() || null });
  const detail = "Maps in a zip, to unpack from a host’s web panel";
  return [...pictureFiles(), { label: "Bundle for a server", detail, shot, asks: "bundle" }];
}

/** For the game, where the user gives none. */
export const defaultName = () => [...(state.source?.name ?? "")].slice(0, 40).join("").trim() || "picture";

/** @returns {Offer[]} */
function pictureFiles() {
  const name = (/** @type {string} */ ending) => `${state.source?.name}${ending}`;
  if (state.screen === "film") {
    /** @param {string} ending @param {Settings} [more] */
    const film = (ending, more) => checkedFilm({ ...framing(), output: name(ending), ...more });
    const limited = film(".gif", { "max-size": `${state.maxMegabytes}MB` });
    return [
      { label: "GIF", detail: "Plays everywhere", shot: film(".gif") },
      { label: "Small GIF", detail: "Made to fit an upload limit", shot: limited, asks: "limit" },
      { label: "MP4 video", detail: "For phones and sharing. Needs ffmpeg", shot: film(".mp4") },
      { label: "WebM video", detail: "For the web. Needs ffmpeg", shot: film(".webm") },
      { label: "Animated WebP", detail: "Smaller than a GIF, with all colours", shot: film(".webp") },
      { label: "Animated PNG", detail: "Exact colours, in a larger file", shot: film(".apng") },
    ];
  }
  if (state.screen === "camera") {
    return [
      {
        label: "PNG picture",
        detail: "Exact, and remembers how it was taken",
        shot: cameraShot({ output: name(".png") }),
      },
      { label: "JPEG picture", detail: "Small, for sharing", shot: cameraShot({ output: name(".jpg") }) },
      { label: "WebP picture", detail: "For the web", shot: cameraShot({ output: name(".webp") }) },
      ...(isPhoto() && !state.mapColors ? [light(name(".exr"))] : []),
    ];
  }
  if (state.artKind === "maps") {
    return [
      {
        label: "Picture",
        detail: "A pixel for each of the maps’",
        shot: wallShot({ output: name(" map.png") }),
      },
      {
        label: "Large picture",
        detail: "Four times the size, for sharing",
        shot: wallShot({ output: name(" map.png"), zoom: 4 }),
      },
    ];
  }
  return [
    { label: "Litematica schematic", detail: ".litematic", shot: buildShot({ output: name(".litematic") }) },
    { label: "WorldEdit schematic", detail: ".schem", shot: buildShot({ output: name(".schem") }) },
    { label: "Structure file", detail: ".nbt", shot: buildShot({ output: name(".nbt") }) },
    {
      label: "Material list",
      detail: "For a spreadsheet",
      shot: buildShot({ materials: name(" materials.csv") }),
    },
    {
      label: "Building guide",
      detail: "A page to print, for building without mods",
      shot: buildShot({ guide: name(" guide.html") }),
    },
    {
      label: "Picture",
      detail: "What the finished map will show",
      shot: buildShot({ preview: name(" map.png") }),
    },
  ];
}

/** Without a caption or a coloured background, which belong to a finished picture.
 * @param {string} output @returns {Offer} */
function light(output) {
  const background = state.background ? "transparent" : null;
  const settings = { ...view(), ...framing(), background, output };
  return {
    label: "OpenEXR picture",
    detail: "The raw light, for a photo editor",
    shot: { command: "render", settings },
  };
}

/** The maps of this screen in a save, whose version then decides their colours.
 * @param {Settings} destination @returns {Shot} */
export const installation = (destination) => maps({ ...access(), ...destination });

/** @param {Settings} destination @returns {Shot} */
function maps(destination) {
  const settings = { "game-version": null, colors: null, ...destination };
  if (state.screen === "film")
    return checkedFilm({ ...wall(), fps: Math.min(state.fps, MAX_WALL_FPS), ...settings });
  return { ...wallShot(settings), command: "map" };
}

/** @param {Settings} settings */
function checkedFilm(settings) {
  if (!state.course && !state.backups) throw Problem.saying("A film needs two keyframes or more", "path");
  return filmShot(settings);
}
