// The whole picture, with a box to drag around the part that is used.

import { clamp } from "../core/pose.js";
import { callForPixels, latestOnly } from "../core/server.js";
import { set, state, watch } from "../core/state.js";
import { button } from "../ui/controls.js";
import { h, paint, place } from "../ui/dom.js";
import { onArrows, onDrag } from "../ui/gestures.js";
import { Viewport } from "./viewport.js";

/** @import { Pair } from "../core/types.js" */

/** Left, top, width and height, in the picture's pixels. @typedef {[number, number, number, number]} Box */

const SHOWN_PIXELS = 1200;

/** Which way each handle pulls. @type {Record<string, Pair>} */
const CORNERS = {
  "top left": [-1, -1],
  "top right": [1, -1],
  "bottom left": [-1, 1],
  "bottom right": [1, 1],
};

/** @returns {Pair} */
const pictureSize = () => state.source?.size ?? [1, 1];

/** The box's width over its height, if the wall decides that. */
const lockedShape = () => (!state.keepsShape && state.fit === "crop" ? state.across / state.down : null);

export function cropper() {
  const canvas = h("canvas", { ariaHidden: "true" });
  const inside = h("div", { className: "inside", role: "application", ariaLabel: "Crop box" });
  const box = h("div", { className: "crop-box" }, inside);
  const element = h("div", { className: "view cropper" }, canvas, box);
  const viewport = new Viewport(element, layOut);
  const nextSignal = latestOnly();
  let loaded = "";

  function layOut() {
    const whole = viewport.box();
    const [left, top, width, height] = /** @type {Box} */ (
      usedBox().map((pixels) => pixels * viewport.scale)
    );
    place(canvas, whole);
    place(box, [whole[0] + left, whole[1] + top, width, height]);
  }

  /** @param {HTMLElement} handle @param {(box: Box, right: number, down: number) => Box} change */
  function grip(handle, change) {
    /** @param {Box} from @param {number} right @param {number} down In screen pixels. */
    const apply = (from, right, down) =>
      set({ crop: inWholePixels(change(from, right / viewport.scale, down / viewport.scale)) });
    onDrag(handle, () => {
      const from = usedBox();
      const total = { right: 0, down: 0 };
      return (right, down) => {
        total.right += right;
        total.down += down;
        apply(from, total.right, total.down);
      };
    });
    const step = () => Math.max(12, viewport.scale);
    onArrows(handle, (right, down) => apply(usedBox(), right * step(), down * step()));
  }

  grip(inside, moved);
  for (const [name, pull] of Object.entries(CORNERS)) {
    const handle = h("div", {
      className: `handle ${name}`,
      role: "application",
      ariaLabel: `Crop corner, ${name}`,
    });
    grip(handle, (from, right, down) => resized(from, pull, right, down));
    box.append(handle);
  }
  watch(["crop", "across", "down", "keepsShape", "fit"], layOut);
  watch(["source", "artView"], async () => {
    const source = state.source?.path ?? "";
    if (state.artView !== "crop" || loaded === source) return;
    loaded = source;
    viewport.show(pictureSize());
    const shrink = SHOWN_PIXELS / Math.max(...pictureSize());
    const size = pictureSize()
      .map((side) => Math.ceil(side * shrink))
      .join("x");
    const shot = { command: "render", settings: { source, size, fit: "stretch", colors: "full" } };
    const { head, body } = await callForPixels("picture", shot, nextSignal());
    paint(canvas, head.size, body);
  });
  return { element, buttons: [button("Whole picture", () => set({ crop: null }), { kind: "quiet" })] };
}

/** What the wall shows of the picture. @returns {Box} */
function usedBox() {
  const [left, top, width, height] = /** @type {Box} */ (state.crop ?? [0, 0, ...pictureSize()]);
  const shape = lockedShape() ?? width / height;
  const across = Math.min(width, height * shape);
  return [left + (width - across) / 2, top + (height - across / shape) / 2, across, across / shape];
}

/** @param {Box} box @param {number} right @param {number} down @returns {Box} */
function moved([left, top, width, height], right, down) {
  const [across, high] = pictureSize();
  return [clamp(left + right, 0, across - width), clamp(top + down, 0, high - height), width, height];
}

/** The opposite corner stays. @param {Box} box @param {Pair} pull @param {number} right @param {number} down @returns {Box} */
function resized([left, top, width, height], [pullX, pullY], right, down) {
  const [across, high] = pictureSize();
  const roomX = pullX > 0 ? across - left : left + width;
  const roomY = pullY > 0 ? high - top : top + height;
  const least = Math.max(1, Math.min(across, high) / 50);
  let wide = clamp(width + pullX * right, least, roomX);
  let tall = clamp(height + pullY * down, least, roomY);
  const shape = lockedShape();
  if (shape) {
    wide = Math.min((wide + tall * shape) / 2, roomX, roomY * shape);
    tall = wide / shape;
  }
  return [pullX > 0 ? left : left + width - wide, pullY > 0 ? top : top + height - tall, wide, tall];
}

/** @param {Box} box */
function inWholePixels([left, top, width, height]) {
  const [across, high] = pictureSize();
  const wide = clamp(Math.round(width), 1, across);
  const tall = clamp(Math.round(height), 1, high);
  return [clamp(Math.round(left), 0, across - wide), clamp(Math.round(top), 0, high - tall), wide, tall];
}
