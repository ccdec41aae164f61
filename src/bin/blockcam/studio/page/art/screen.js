// The map-art screen: the result on a stage, and its controls beside it.

import { isPicture } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { segments, when } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { blockControls } from "./blocks.js";
import { comparison } from "./comparison.js";
import { buildControls, pictureControls } from "./controls.js";
import { cropper } from "./crop.js";
import { materials } from "./materials.js";
import { model } from "./model.js";
import { followSettings, isBuild, onResult } from "./result.js";

export function artScreen() {
  const screen = h("main", { className: "art" });
  watch(["screen"], () => {
    screen.hidden = state.screen !== "art";
  });
  watch(["artKind"], () => {
    if (!isBuild())
      set({ artTab: "picture", artView: state.artView === "model" ? "compare" : state.artView });
  });
  screen.append(stage(), sidePanel());
  followSettings(screen);
  return screen;
}

function stage() {
  const views = segments("artView", "View", { compare: "Compare", crop: "Crop", model: "3D" });
  const [, crop, solid] = /** @type {HTMLElement[]} */ ([...views.children]);
  watch(["source", "artKind"], () => {
    if (crop) crop.hidden = !isPicture();
    if (solid) solid.hidden = !isBuild();
  });
  const all = Object.entries({ compare: comparison(), crop: cropper(), model: model() });
  /** @param {string} name @param {HTMLElement[]} elements */
  const inView = (name, ...elements) => when(["artView"], () => state.artView === name, ...elements);
  return h(
    "div",
    { className: "stage" },
    ...all.map(([name, { element }]) => inView(name, element)),
    h(
      "div",
      { className: "stage-bar float" },
      views,
      ...all.map(([name, { buttons }]) => inView(name, ...buttons)),
    ),
  );
}

function sidePanel() {
  const tabs = {
    picture: pictureControls(),
    shape: buildControls(),
    blocks: blockControls(),
    materials: [materials()],
  };
  const labels = { picture: "Picture", shape: "Shape", blocks: "Blocks", materials: "Materials" };
  const tabRow = segments("artTab", "Settings", labels);
  tabRow.classList.add("underlined");
  return h(
    "aside",
    { className: "side float", ariaLabel: "Map art settings" },
    h(
      "header",
      {},
      segments("artKind", "Make", { maps: "Map items", build: "Blocks to build" }),
      when(["artKind"], isBuild, tabRow),
    ),
    h(
      "div",
      { className: "stack" },
      ...Object.entries(tabs).map(([name, controls]) =>
        when(["artTab"], () => state.artTab === name, ...controls),
      ),
    ),
    summary(),
  );
}

function summary() {
  const element = h("footer", { role: "status", ariaLabel: "Summary" });
  /** @param {string} value @param {string} label */
  const figure = (value, label) => h("span", {}, h("strong", {}, value), " ", h("small", {}, label));
  onResult(({ size, maps, build }) => {
    const figures = build
      ? [figure(build.blocks.toLocaleString("en"), "blocks"), figure(`${build.size[1]}`, "high")]
      : [figure(size.join(" × "), "pixels")];
    element.replaceChildren(figure(maps.join(" × "), maps[0] * maps[1] > 1 ? "maps" : "map"), ...figures);
  });
  return element;
}
