// The rail of tools, and the controls that each opens.

import { hasLens, isClassic, isPhoto, isWallFramed, projection } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { timelapseControl } from "../film/timelapse.js";
import { button, choice, hint, menu, numberField, slider, toggle, when } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { stampControls } from "../ui/stamps.js";
import { wallSize } from "../ui/wall.js";
import { clock } from "../ui/words.js";
import { photoLens, photoLight } from "./photo-controls.js";
import { places } from "./places.js";
import { worldControls } from "./world.js";

const TIMES = { Sunrise: 23_500, Noon: 6000, Sunset: 12_500, Night: 18_000 };

const SIZES = {
  "1280x720": "HD, 1280 × 720",
  "1920x1080": "Full HD, 1920 × 1080",
  "2560x1440": "QHD, 2560 × 1440",
  "3840x2160": "4K, 3840 × 2160",
  "1440x1440": "Square, 1440 × 1440",
  "1080x1920": "Phone, 1080 × 1920",
  "4096x2048": "Panorama, 4096 × 2048",
};

const FILM_SIZES = {
  "320x180": "Tiny, 320 × 180",
  "640x360": "Small, 640 × 360",
  "1280x720": "HD, 1280 × 720",
  "1920x1080": "Full HD, 1920 × 1080",
  "480x480": "Square, 480 × 480",
};

const hasModels = () => !isClassic();

export function tools() {
  const all = [
    tool("Places", "pin", places()),
    tool("Light", "sun", light()),
    tool("Lens", "lens", lens()),
    tool("Frame", "frame", frame()),
    tool("World", "cube", worldControls()),
  ];
  const rail = h("div", { className: "rail float" }, ...all.map(({ opener }) => opener));
  const element = h("div", { className: "tools" }, rail, ...all.map(({ panel }) => panel));
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    all.find(({ name }) => name === state.tool)?.opener.focus();
    set({ tool: "" });
  });
  return element;
}

/** @param {string} name @param {import("../ui/icons.js").IconName} picture @param {HTMLElement[]} controls */
function tool(name, picture, controls) {
  const opener = h(
    "button",
    { onclick: () => set({ tool: state.tool === name ? "" : name }) },
    icon(picture),
    name,
  );
  const panel = h(
    "section",
    { className: "panel float stack", ariaLabel: name },
    h("h2", {}, name),
    ...controls,
  );
  watch(["tool"], () => {
    panel.hidden = state.tool !== name;
    opener.ariaExpanded = String(!panel.hidden);
  });
  return { name, opener, panel };
}

function light() {
  const moments = Object.entries(TIMES).map(([name, time]) => button(name, () => set({ time })));
  return [
    choice("look", "Look", { game: "Game", photo: "Photo", classic: "Classic" }),
    when(
      ["look"],
      isPhoto,
      hint("Real light, with soft shadows and reflections. It appears when the camera rests."),
      ...photoLight(),
    ),
    when(
      ["look"],
      hasModels,
      slider("time", "Time of day", { min: 0, max: 23_900, step: 100, usual: TIMES.Noon, show: clock }),
      h("div", { className: "chips" }, ...moments),
      when(["look"], () => !isPhoto(), toggle("shadows", "Shadows")),
      toggle("night-vision", "Night vision"),
      toggle("savePacks", "The world’s own packs"),
    ),
    when(
      ["look"],
      isClassic,
      hint("Plain cubes in map colours, always by day."),
      toggle("biome-tints", "Biome colours"),
    ),
  ];
}

function lens() {
  const keys = /** @type {const} */ (["look", "projection"]);
  const blocks = (/** @type {number} */ count) => `${Math.round(count)} blocks`;
  const degrees = (/** @type {number} */ count) => `${Math.round(count)}°`;
  return [
    when(
      ["look"],
      hasModels,
      choice("projection", "Projection", {
        perspective: "Normal",
        orthographic: "Isometric",
        panorama: "360°",
      }),
    ),
    when(
      keys,
      () => projection() === "perspective",
      slider("fov", "Field of view", { min: 10, max: 130, step: 1, usual: 70, show: degrees }),
    ),
    when(
      keys,
      () => projection() === "orthographic",
      slider("viewHeight", "Height of view", {
        min: 8,
        max: 512,
        step: 4,
        usual: 96,
        show: blocks,
        setting: "fov",
      }),
    ),
    when(keys, hasLens, ...photoLens()),
    slider("distance", "View distance", { min: 32, max: 768, step: 16, usual: 256, show: blocks }),
  ];
}

function frame() {
  const keys = /** @type {const} */ (["frame", "mapColors", "screen"]);
  const isFilm = () => state.screen === "film";
  // Map colours are for walls, so each of the two controls brings the other along.
  watch(["mapColors"], () => state.mapColors && set({ frame: "wall" }));
  watch(["frame"], () => state.frame === "picture" && set({ mapColors: false }));
  return [
    choice("frame", "Frame for", { picture: "A screen", wall: "A wall of maps" }),
    when(keys, () => !isWallFramed() && !isFilm(), menu("size", "Size", SIZES)),
    when(keys, () => !isWallFramed() && isFilm(), menu("filmSize", "Film size", FILM_SIZES, "size")),
    when(keys, isWallFramed, wallSize()),
    when(
      keys,
      isFilm,
      numberField("fps", "Frames a second", { min: 1, max: 60 }),
      numberField("hold", "Rest at the end", { min: 0, max: 600, placeholder: "Seconds" }),
      timelapseControl(),
    ),
    toggle("mapColors", "Show in map colours"),
    ...stampControls(),
  ];
}
