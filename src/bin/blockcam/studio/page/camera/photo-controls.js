// The controls that only the photo look has.

import { distance, eyeOf } from "../core/pose.js";
import { callForPixels } from "../core/server.js";
import { view } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { browse } from "../ui/browser.js";
import { button, field, hint, menu, optionsOf, slider, when } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { fileName } from "../ui/words.js";
import { focusOn, MAX_APERTURE, MIDDLE } from "./focusing.js";

/** @import { Point } from "../core/types.js" */

const QUALITIES = {
  quick: "Quick, a little blotchy",
  good: "Good",
  fine: "Fine, and slower",
  best: "Best, for those who can wait",
};

const SKIES = { "": "Sun, moon and clouds", color: "One colour all round", file: "A panorama…" };

/** Of an overcast day. */
const FIRST_SKY_COLOR = "#e8eef5";

export function photoLight() {
  const stops = (/** @type {number} */ count) =>
    count === 0 ? "Automatic" : `${count > 0 ? "+" : "−"}${Math.abs(count).toFixed(1)}`;
  return [
    menu("quality", "Quality", QUALITIES, "paths"),
    slider("exposure", "Brightness", { min: -4, max: 4, step: 0.1, usual: 0, show: stops }),
    sky(),
  ];
}

export function photoLens() {
  const width = (/** @type {number} */ blocks) => (blocks === 0 ? "All sharp" : blocks.toFixed(2));
  const told = hint("");
  watch(["focus", "pose", "tool"], () => {
    if (state.tool === "Lens") told.textContent = `${focusInWords()} Click the picture to choose.`;
  });
  const chips = h(
    "div",
    { className: "chips" },
    button("Focus on the middle", () => focusOn(MIDDLE)),
    when(
      ["focus"],
      () => state.focus !== null,
      button("Automatic", () => set({ focus: null })),
    ),
  );
  return [
    slider("aperture", "Blur", { min: 0, max: MAX_APERTURE, step: 0.01, usual: 0, show: width }),
    h("div", { className: "stack tight" }, told, chips),
  ];
}

function focusInWords() {
  const { focus, pose } = state;
  if (focus === null || !pose) return "The focus follows the middle.";
  const blocks = typeof focus === "number" ? focus : distance(eyeOf(pose), /** @type {Point} */ (focus));
  return `The focus is ${Number(blocks.toPrecision(2))} blocks away.`;
}

function sky() {
  const color = h("input", { type: "color", value: FIRST_SKY_COLOR, ariaLabel: "Sky colour" });
  const select = h("select");
  function show() {
    const isColor = /^[\da-f]{6}$/.test(state.sky);
    const own = state.sky && !isColor ? { own: fileName(state.sky) } : null;
    select.replaceChildren(...optionsOf({ ...SKIES, ...own }));
    select.value = own ? "own" : isColor ? "color" : "";
    color.hidden = !isColor;
    if (isColor) color.value = `#${state.sky}`;
  }
  select.onchange = color.oninput = () => {
    if (select.value !== "file") return set({ sky: select.value === "color" ? color.value.slice(1) : "" });
    // The dialog may be closed without a choice.
    show();
    browse("Choose a panorama for the sky", /\.(hdr|exr|jpe?g|png|webp)$/i, usePanorama);
  };
  watch(["sky"], show);
  return h("div", { className: "line picker" }, field("sky", "Sky", select), color);
}

/** A file that is no panorama is refused here, and not at each frame. @param {string} sky */
async function usePanorama(sky) {
  await callForPixels("picture", { command: "render", settings: { ...view(), sky, size: "2x2", paths: 1 } });
  set({ sky });
}
