// What of the world is drawn, and with which textures.

import { blockAt, resolve } from "../core/aiming.js";
import { Problem } from "../core/server.js";
import { projection, view } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { backgroundField } from "../ui/background.js";
import { browse } from "../ui/browser.js";
import { button, field, hint, iconButton, optionsOf, textField, when } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { errorSlot, showProblem } from "../ui/notices.js";
import { fileName, plainName } from "../ui/words.js";
import { entityControls } from "./entities.js";
import { goTo } from "./travel.js";

/** How far a new cut-out reaches from the block in the middle of the view. */
const BOX_REACH = { least: [-24, -12, -24], most: [24, 32, 24] };

export function worldControls() {
  const background = backgroundField({ "": "The sky", transparent: "Transparent" });
  const hasSeveral = () => (state.source?.dimensions?.length ?? 0) > 1;
  return [when(["source"], hasSeveral, dimensions()), entityControls(), cutOut(), background, textures()];
}

function dimensions() {
  const select = h("select");
  const show = () => {
    if (select.value !== state.pose?.dimension) select.value = state.pose?.dimension ?? "";
  };
  select.onchange = () =>
    goTo({ dimension: select.value, box: null }).then(
      () => set({ box: "" }),
      (error) => {
        show();
        showProblem(error, "dimension");
      },
    );
  watch(["source"], () => {
    fill(
      select,
      ...optionsOf(Object.fromEntries((state.source?.dimensions ?? []).map((id) => [id, plainName(id)]))),
    );
  });
  watch(["source", "pose"], show);
  return field("dimension", "Dimension", select);
}

function cutOut() {
  return h(
    "div",
    { className: "stack tight" },
    textField("box", "Cut-out", "x,y,z..x,y,z"),
    when(["box"], () => state.box === "", button("Cut out what is ahead", cutAhead)),
    when(
      ["box"],
      () => state.box !== "",
      h(
        "div",
        { className: "chips" },
        button("Frame it", frameBox),
        button("Whole world", () => set({ box: "" })),
      ),
    ),
  );
}

async function cutAhead() {
  const block = await blockAt({ command: "render", settings: view() }, [0.5, 0.5]);
  if (!block) throw Problem.saying("Aim the middle of the view at a block first", "box");
  const corner = (/** @type {number[]} */ reach) =>
    block.map((at, axis) => Math.floor(at) + (reach[axis] ?? 0));
  set({ box: `${corner(BOX_REACH.least)}..${corner(BOX_REACH.most)}` });
}

async function frameBox() {
  const isFlat = projection() === "orthographic";
  const { yaw = null, dimension = null } = state.pose ?? {};
  const { pose, fov, distance } = await resolve({
    yaw,
    dimension,
    distance: null,
    ...(isFlat ? { fov: null } : {}),
  });
  set({ pose, distance, ...(isFlat ? { viewHeight: fov } : {}) });
}

function textures() {
  const list = h("div", { className: "stack tight" });
  watch(["assets"], () => {
    const rows = state.assets.map((path) => {
      const remove = () => set({ assets: state.assets.filter((other) => other !== path) });
      return h(
        "div",
        { className: "line" },
        h("span", { title: path }, fileName(path)),
        iconButton("close", `Remove ${fileName(path)}`, remove),
      );
    });
    const usual = "Your installed game’s, or else blockcam’s own.";
    fill(
      list,
      ...rows,
      hint(
        rows.length > 0
          ? "Later ones win. Add the game’s jar first to keep its textures under a pack."
          : usual,
      ),
    );
  });
  /** @param {string} path */
  async function add(path) {
    const assets = [...state.assets.filter((other) => other !== path), path];
    // A file that is no pack is refused here, and not at each frame.
    await resolve({ ...view(), assets });
    set({ assets });
  }
  return h(
    "div",
    { className: "stack tight" },
    h("div", { className: "heading" }, "Textures"),
    list,
    button(
      "Add a pack or a jar",
      () => browse("Add a resource pack, a mod or the game’s jar", /\.(zip|jar|db|baked)$/i, add),
      { icon: "plus" },
    ),
    errorSlot("assets"),
  );
}
