// What each screen can make.

import { Problem } from "../core/server.js";
import { buildShot, cameraShot, filmShot, framing, wall, wallShot } from "../core/shots.js";
import { state } from "../core/state.js";

/** @import { Settings, Shot } from "../core/types.js" */

/** A wall changes once a tick at most. */
const MAX_WALL_FPS = 20;

/** @typedef {{label: string, detail: string, shot: Shot}} Offer */

/** The files, with the most usual first. @returns {Offer[]} */
export function downloads() {
  const name = (/** @type {string} */ ending) => `${state.source?.name}${ending}`;
  if (state.screen === "film") {
    const film = (/** @type {string} */ ending) => checkedFilm({ ...framing(), output: name(ending) });
    return [
      { label: "GIF", detail: "Plays everywhere", shot: film(".gif") },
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

/** The maps of this screen in a save, whose version then decides their colours.
 * @param {Settings} destination @returns {Shot} */
export function installation(destination) {
  const settings = { "game-version": null, colors: null, ...destination };
  if (state.screen === "film")
    return checkedFilm({ ...wall(), fps: Math.min(state.fps, MAX_WALL_FPS), ...settings });
  return { ...wallShot(settings), command: "map" };
}

/** @param {Settings} settings */
function checkedFilm(settings) {
  if (!state.course) throw Problem.saying("A film needs two keyframes or more", "path");
  return filmShot(settings);
}
