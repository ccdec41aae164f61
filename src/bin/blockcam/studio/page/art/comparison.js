// The original beside the result, with a divider between, and zoom down to the single block.

import { clamp } from "../core/pose.js";
import { callForPixels, latestOnly } from "../core/server.js";
import { cut, isPicture, MAP_PIXELS, view } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { button, iconButton } from "../ui/controls.js";
import { cleared, h, paint } from "../ui/dom.js";
import { onArrows, onDrag, onWheel } from "../ui/gestures.js";
import { plainName } from "../ui/words.js";
import { onResult } from "./result.js";
import { Viewport } from "./viewport.js";

/** @import { Pair } from "../core/types.js" */
/** @import { Result } from "./result.js" */

/** About how many pixels the original has along its longer side. */
const ORIGINAL_PIXELS = 1024;

/** From so many screen pixels a block, each block gets an outline. */
const OUTLINED_SCALE = 12;

export function comparison() {
  const canvas = h("canvas", { role: "application", ariaLabel: "Map art preview" });
  const divider = h(
    "div",
    { className: "divider", role: "slider", ariaLabel: "Divider" },
    h("span", {}, "Original"),
    h("span", {}, "Map"),
  );
  const readout = h("p", { className: "readout", role: "status" });
  const element = h("div", { className: "view" }, canvas, divider, readout);
  const viewport = new Viewport(canvas, draw);
  const original = originalPicture(draw);
  /** @type {Result | null} */
  let result = null;
  /** How much of the width shows the original. */
  let share = 0.5;

  function draw() {
    if (!result || canvas.clientWidth === 0) return;
    const context = cleared(canvas);
    const box = viewport.box();
    const split = share * canvas.clientWidth;
    context.imageSmoothingEnabled = viewport.scale < 1;
    context.drawImage(result.image, ...box);
    if (viewport.scale >= OUTLINED_SCALE) drawGrid(context, box, viewport.scale, "#00000030");
    if (state.grid) drawGrid(context, box, viewport.scale * MAP_PIXELS, "#ffffffb0");
    if (original.image) {
      context.clearRect(0, 0, split, canvas.clientHeight);
      context.beginPath();
      context.rect(0, 0, split, canvas.clientHeight);
      context.clip();
      context.imageSmoothingEnabled = true;
      context.drawImage(original.image, ...box);
    }
    divider.style.left = `${split}px`;
    divider.ariaValueNow = `${Math.round(share * 100)}`;
  }

  /** @param {number} pixels */
  function moveDivider(pixels) {
    share = clamp(share + pixels / canvas.clientWidth, 0, 1);
    draw();
  }

  /** @param {Pair} point On the canvas. */
  function describe(point) {
    const pixel = viewport.pixelAt(point);
    const top = pixel && result?.blockAt(...pixel);
    const map = pixel?.map((at) => Math.floor(at / MAP_PIXELS) + 1).join(", ");
    const block = top ? `${plainName(top.block)} · height ${top.layer + 1} · ` : "";
    readout.textContent = pixel ? `${block}pixel ${pixel.join(", ")} · map ${map}` : "";
  }

  onDrag(divider, () => moveDivider);
  onArrows(divider, (right) => moveDivider(right * 24));
  onDrag(canvas, () => (right, down) => viewport.pan(right, down));
  onWheel(canvas, (factor, event) => viewport.zoom(factor, [event.offsetX, event.offsetY]));
  onArrows(
    canvas,
    (right, down) => {
      viewport.pan(-right * Math.max(viewport.scale, 24), -down * Math.max(viewport.scale, 24));
      describe(viewport.middle());
    },
    (factor) => viewport.zoom(factor),
  );
  canvas.addEventListener("mousemove", (event) => describe([event.offsetX, event.offsetY]));
  canvas.addEventListener("mouseleave", () => readout.replaceChildren());
  onResult((latest) => {
    result = latest;
    original.follow(latest.size);
    viewport.show(latest.size);
  });

  const grid = iconButton("grid", "Borders between maps", () => set({ grid: !state.grid }));
  watch(["grid"], () => {
    grid.ariaPressed = String(state.grid);
    draw();
  });
  watch(["source"], () => {
    result = null;
    cleared(canvas);
  });
  const buttons = [
    iconButton("minus", "Zoom out", () => viewport.zoom(1 / 2)),
    button("Fit", () => viewport.fit(), { kind: "quiet" }),
    iconButton("plus", "Zoom in", () => viewport.zoom(2)),
    grid,
  ];
  return { element, buttons };
}

/** The source in the result's frame, with its own colours. @param {() => void} changed */
function originalPicture(changed) {
  const nextSignal = latestOnly();
  let shown = "";
  const original = {
    image: /** @type {HTMLCanvasElement | null} */ (null),
    /** @param {Pair} size The result's. */
    async follow(size) {
      const isFiner = isPicture() || state.look === "game";
      const times = isFiner ? Math.max(1, Math.floor(ORIGINAL_PIXELS / Math.max(...size))) : 1;
      const settings = {
        ...view(),
        ...cut(),
        shades: null,
        colors: "full",
        size: size.map((side) => side * times).join("x"),
      };
      if (shown === JSON.stringify(settings)) return;
      shown = JSON.stringify(settings);
      original.image = null;
      const { head, body } = await callForPixels("picture", { command: "render", settings }, nextSignal());
      original.image = paint(h("canvas"), head.size, body);
      changed();
    },
  };
  return original;
}

/** @param {CanvasRenderingContext2D} context @param {[number, number, number, number]} box
 * @param {number} spacing @param {string} color */
function drawGrid(context, [left, top, width, height], spacing, color) {
  context.fillStyle = color;
  for (let x = spacing; x < width - 1; x += spacing) context.fillRect(Math.round(left + x), top, 1, height);
  for (let y = spacing; y < height - 1; y += spacing) context.fillRect(left, Math.round(top + y), width, 1);
}
