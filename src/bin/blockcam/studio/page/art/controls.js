// How the picture is converted, and what shape its build takes.

import { isPicture } from "../core/shots.js";
import { state, watch } from "../core/state.js";
import { backgroundField } from "../ui/background.js";
import { choice, hint, menu, more, numberField, slider, textField, toggle, when } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { stampControls } from "../ui/stamps.js";
import { wallSize } from "../ui/wall.js";
import { percent, sentence } from "../ui/words.js";
import { onResult } from "./result.js";

const TONE = { min: 0, max: 2, step: 0.02, usual: 1, show: percent };

const DITHERS = {
  auto: "To suit the picture",
  diffusion: "Fine grain",
  best: "Finest grain (slower)",
  ordered: "Even pattern",
  none: "None: flat colours",
};

/** @type {Record<string, string | undefined>} */
const STYLES = { photo: "a photo", drawing: "a drawing", pixel: "pixel art" };

const SUPPORTS = {
  needed: "Where a block would fall",
  placeable: "To build without scaffolding",
  all: "Under every block",
  none: "None",
};

/** @type {Record<string, string>} */
const STAIRS_HINTS = {
  valley: "All the colours, with steps kept as low as they can be.",
  classic: "All the colours, and never more than one step from a row to the next.",
  flat: "One layer, with a third of the colours.",
};

export function pictureControls() {
  return [
    wallSize(),
    when(
      ["source"],
      isPicture,
      choice("style", "Style", { auto: "Auto", photo: "Photo", drawing: "Drawing", pixel: "Pixel" }),
      findings(),
    ),
    when(
      ["dither"],
      () => state.dither !== "none",
      slider("dither-strength", "Dither strength", { min: 0, max: 1, step: 0.05, usual: 1, show: percent }),
    ),
    slider("brightness", "Brightness", TONE),
    slider("contrast", "Contrast", TONE),
    slider("saturation", "Saturation", TONE),
    more(
      "More",
      menu("dither", "Dithering", DITHERS),
      when(
        ["source"],
        isPicture,
        choice("fit", "Other shapes", { crop: "Fill", contain: "Keep whole", stretch: "Stretch" }),
        backgroundField({ "": "Transparent" }),
      ),
      ...stampControls(),
      textField("game-version", "Minecraft version", "The world’s, or 1.21.1"),
    ),
  ];
}

/** What the program made of the picture. */
function findings() {
  const element = hint("");
  onResult(({ style, report }) => {
    const guess = state.style === "auto" && STYLES[style ?? ""];
    const loss = report.notes.find((note) => note.startsWith("cropping"))?.split(";")[0];
    element.textContent = [guess && `Taken for ${guess}.`, loss && sentence(loss)].filter(Boolean).join(" ");
  });
  return element;
}

export function buildControls() {
  const corner = hint("");
  onResult(({ build }) => {
    if (build) corner.textContent = `Put its north-west corner at x ${build.corner.x}, z ${build.corner.z}.`;
  });
  const explanation = hint("");
  watch(["stairs"], () => {
    explanation.textContent = STAIRS_HINTS[state.stairs] ?? "";
  });
  return [
    h(
      "div",
      { className: "stack tight" },
      choice("stairs", "Staircase", { valley: "Valley", classic: "Classic", flat: "Flat" }),
      explanation,
    ),
    numberField("max-height", "Height limit", { min: 0, max: 4064, placeholder: "None" }),
    menu("supports", "Supports", SUPPORTS),
    toggle("water", "Water blues"),
    toggle("splits", "A file for each map"),
    h("div", { className: "stack tight" }, textField("near", "Where you will build", "x, z"), corner),
  ];
}
