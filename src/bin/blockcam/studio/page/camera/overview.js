// The map in the corner: zoom it, drag it, and click to go there.

import { clamp } from "../core/pose.js";
import { state, watch } from "../core/state.js";
import { iconButton } from "../ui/controls.js";
import { cleared, h } from "../ui/dom.js";
import { onArrows, onDrag, onWheel } from "../ui/gestures.js";
import { drawOverview } from "./overview-drawing.js";
import { goAbove } from "./travel.js";

/** @import { Pair } from "../core/types.js" */

const USUAL_SCALE = 0.8;
const KEY_STEP_PIXELS = 24;

/** In flight, the cores are better spent on the viewfinder. */
const REDRAW_MS = 80;

export function overview() {
  const canvas = h("canvas", { role: "application", ariaLabel: "Overview map" });
  canvas.title = "Click to go there. With the keyboard: arrows, then Enter.";
  /** In pixels a block. */
  let scale = USUAL_SCALE;
  /** The x and z in the middle. Null follows the camera. @type {Pair | null} */
  let panned = null;
  let timer = 0;

  /** @returns {Pair} */
  const middle = () => panned ?? [state.pose?.pos[0] ?? 0, state.pose?.pos[2] ?? 0];

  function redraw() {
    if (timer) return;
    timer = setTimeout(() => {
      timer = 0;
      /** @type {Pair} */
      const size = [canvas.clientWidth, canvas.clientHeight];
      const isLarge = element.classList.contains("large");
      if (size[0] > 0)
        drawOverview(cleared(canvas), { size, middle: middle(), scale, isLarge, isPanned: panned !== null });
    }, REDRAW_MS);
  }

  /** @param {number} right @param {number} down In pixels. */
  function pan(right, down) {
    const [x, z] = middle();
    panned = [x + right / scale, z + down / scale];
    redraw();
  }

  /** @param {number} factor */
  function zoom(factor) {
    scale = clamp(scale * factor, 0.002, 12);
    redraw();
  }

  /** @param {number} right @param {number} down From the middle, in pixels. */
  function go(right, down) {
    const [x, z] = middle();
    return goAbove(x + right / scale, z + down / scale);
  }

  const enlarge = iconButton("expand", "Large map", () => {
    const isLarge = element.classList.toggle("large");
    enlarge.ariaPressed = String(isLarge);
    ({ scale, panned } = (isLarge && wholeLand(canvas)) || { scale: USUAL_SCALE, panned: null });
  });
  const buttons = [
    iconButton("plus", "Zoom the map in", () => zoom(1.6)),
    iconButton("minus", "Zoom the map out", () => zoom(1 / 1.6)),
  ];
  const element = h(
    "div",
    { className: "overview float" },
    canvas,
    h("div", { className: "corner" }, enlarge, ...buttons),
  );

  onDrag(
    canvas,
    () => (right, down) => pan(-right, -down),
    (press) => go(press.offsetX - canvas.clientWidth / 2, press.offsetY - canvas.clientHeight / 2),
  );
  onWheel(canvas, zoom);
  onArrows(canvas, (right, down) => pan(right * KEY_STEP_PIXELS, down * KEY_STEP_PIXELS), zoom);
  canvas.addEventListener("keydown", (event) => event.key === "Enter" && go(0, 0));
  new ResizeObserver(redraw).observe(canvas);
  watch(["pose"], () => {
    panned = null;
    redraw();
  });
  watch(["atlas", "course", "keyframes", "screen", "fov"], redraw);
  return element;
}

/** The view that shows the island nearest to the camera whole.
 * @param {HTMLCanvasElement} canvas @returns {{scale: number, panned: Pair} | null} */
function wholeLand({ clientWidth, clientHeight }) {
  const [x = 0, , z = 0] = state.pose?.pos ?? [];
  const views = (state.atlas?.islands ?? []).map(({ corner, scale, image }) => {
    const [width, length] = [image.width / scale, image.height / scale];
    /** @type {Pair} */
    const panned = [corner[0] + width / 2, corner[1] + length / 2];
    const gap = Math.max(Math.abs(x - panned[0]) - width / 2, Math.abs(z - panned[1]) - length / 2);
    return { scale: 0.95 * Math.min(clientWidth / width, clientHeight / length), panned, gap };
  });
  return views.sort((a, b) => a.gap - b.gap)[0] ?? null;
}
