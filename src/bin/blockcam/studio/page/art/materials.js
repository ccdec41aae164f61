// What the build takes, and what the planner has to say of it.

import { state, watch } from "../core/state.js";
import { hint } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { plainName, sentence } from "../ui/words.js";
import { onResult } from "./result.js";
import { swatches } from "./swatches.js";

/** @import { Result } from "./result.js" */

const STACK = 64;
const SHULKER_BOX = 27 * STACK;

/** The picture's own notes stand beside its style. @param {string} note */
const isOfBuild = (note) => !/^(taken for|cropping)/.test(note);

export function materials() {
  const element = h("div", { className: "stack" });
  /** @type {Result | null} */
  let result = null;

  async function show() {
    if (!result?.build || state.artTab !== "materials") return;
    const { build, report } = result;
    const textures = await swatches(build.version);
    const rows = build.materials.map(({ block, count }) => {
      const swatch = textures.find((known) => `minecraft:${known.block}` === block);
      return row(swatch?.picture(), block, count);
    });
    const rawRows = build.raw_materials.map(({ item, count }) => row(undefined, item, count));
    const table = h("table", { className: "materials", ariaLabel: "Materials" }, h("tbody", {}, ...rows));
    fill(
      element,
      ...report.warnings.map((text) => h("p", { className: "caution" }, sentence(text))),
      table,
      h("h3", {}, "Made from"),
      h("table", { className: "materials", ariaLabel: "Raw materials" }, h("tbody", {}, ...rawRows)),
      ...report.notes.filter(isOfBuild).map(sentence).map(hint),
    );
  }

  onResult((latest) => {
    result = latest;
    show();
  });
  watch(["artTab"], show);
  return element;
}

/** @param {HTMLElement | undefined} picture @param {string} id @param {number} count */
function row(picture, id, count) {
  const amount = h("td", {}, count.toLocaleString("en"), h("small", {}, inBulk(count)));
  return h("tr", {}, h("td", {}, picture), h("th", { scope: "row" }, plainName(id)), amount);
}

/** @param {number} count */
function inBulk(count) {
  if (count > SHULKER_BOX) return `${(Math.ceil((10 * count) / SHULKER_BOX) / 10).toFixed(1)} shulkers`;
  return count > STACK ? `${Math.ceil(count / STACK)} stacks` : "";
}
