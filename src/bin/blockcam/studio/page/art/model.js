// The staircase in 3D: its real schematic, photographed by the camera.

import { along, clamp, forward, turned } from "../core/pose.js";
import { call, latestOnly } from "../core/server.js";
import { buildShot } from "../core/shots.js";
import { state, watch } from "../core/state.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { onArrows, onDrag, onWheel } from "../ui/gestures.js";
import { LiveCanvas, sharpSize } from "../ui/live-canvas.js";
import { onResult } from "./result.js";

/** @import { Pair, Point, Shot, Stance } from "../core/types.js" */

const DEGREES_A_PIXEL = 0.4;

/** The camera's limits, in blocks. */
const MAX_VIEW_HEIGHT = 2048;
const MAX_DISTANCE = 4096;

export function model() {
  const canvas = h("canvas", { role: "application", ariaLabel: "Staircase in 3D" });
  const nextSignal = latestOnly();
  /** @type {{path: string, size: Point} | null} */
  let schematic = null;
  /** @type {Stance} */
  let angles = { pos: [0, 0, 0], yaw: 150, pitch: 35 };
  let magnification = 1;
  const isShown = () => state.screen === "art" && state.artView === "model";

  /** @param {{path: string, size: Point}} of @param {Pair} size @param {number} samples @returns {Shot} */
  function shot({ path, size: blocks }, size, samples) {
    const across = Math.hypot(...blocks);
    const middle = along([0, 0, 0], blocks, 0.5);
    const pose = { ...angles, pos: along(middle, forward(angles.yaw, angles.pitch), -across / 2), eye: 0 };
    const lens = {
      projection: "orthographic",
      fov: Math.min((0.9 * across) / magnification, MAX_VIEW_HEIGHT),
      distance: Math.min(across + 1, MAX_DISTANCE),
    };
    const look = {
      look: "game",
      background: "transparent",
      "night-vision": true,
      assets: state.assets,
      samples,
    };
    return { command: "render", settings: { source: path, size: size.join("x"), ...pose, ...lens, ...look } };
  }

  const live = new LiveCanvas(canvas, {
    draft: (shrink) =>
      schematic && isShown() && canvas.clientWidth > 0 ? shot(schematic, shrink(sharpSize(canvas)), 1) : null,
    refinements: () =>
      [1, 2].flatMap((samples) => (schematic ? [shot(schematic, sharpSize(canvas), samples)] : [])),
  });

  async function rebuild() {
    const signal = nextSignal();
    schematic = null;
    live.jump();
    if (!isShown()) return;
    schematic = await call("model", buildShot({ output: "model.litematic", split: null }), signal);
    live.jump();
  }

  /** @param {number} right @param {number} down In pixels. */
  function turn(right, down) {
    angles = turned(angles, right * DEGREES_A_PIXEL, down * DEGREES_A_PIXEL);
    live.move();
  }

  /** @param {number} factor */
  function zoom(factor) {
    magnification = clamp(magnification * factor, 0.5, 24);
    live.move();
  }

  onDrag(canvas, () => turn);
  onWheel(canvas, zoom);
  onArrows(canvas, (right, down) => turn(right * 25, down * 25), zoom);
  new ResizeObserver(() => live.move()).observe(canvas);
  onResult(rebuild);
  watch(["artView", "screen"], rebuild);
  const buttons = [
    iconButton("minus", "Zoom out", () => zoom(1 / 1.5)),
    iconButton("plus", "Zoom in", () => zoom(1.5)),
  ];
  return { element: h("div", { className: "view model" }, canvas), buttons };
}
