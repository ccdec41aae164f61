// Focuses the photo look's lens on a point of the picture.

import { along, clamp, distance, eyeOf, forward } from "../core/pose.js";
import { call, latestOnly } from "../core/server.js";
import { cameraShot, hasLens } from "../core/shots.js";
import { set, state } from "../core/state.js";
import { h, isTyping } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { isFlying } from "./viewfinder.js";

/** @import { Pair, Point } from "../core/types.js" */

/** @type {Pair} */
export const MIDDLE = [0.5, 0.5];

export const MAX_APERTURE = 2;

/** This much aperture for each block to the focus blurs the horizon alike at any distance. */
const GENTLE_APERTURE_A_BLOCK = 0.015;

const nextSignal = latestOnly();

/** @param {Pair} point From 0 to 1, across and down the frame. */
export async function focusOn(point) {
  const { pose } = state;
  if (!pose) return;
  mark(point);
  /** @type {Point | null} */
  const subject = await call("focus", { shot: cameraShot(), point }, nextSignal());
  const focus = subject ?? along(eyeOf(pose), forward(pose.yaw, pose.pitch), state.distance);
  const blocks = distance(eyeOf(pose), focus);
  const gentle = clamp(subject ? blocks * GENTLE_APERTURE_A_BLOCK : 0.1, 0.02, MAX_APERTURE);
  set({ focus: focus.map(hundredths), aperture: state.aperture || hundredths(gentle) });
  notify(subject ? `Focused ${Number(blocks.toPrecision(2))} blocks away.` : "Focused on the far distance.");
}

export function focusByKey() {
  addEventListener("keydown", (event) => {
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTyping(event));
    if (event.code === "KeyF" && isPlain && isFlying() && hasLens()) focusOn(MIDDLE);
  });
}

/** @param {number} number */
const hundredths = (number) => Number(number.toFixed(2));

/** @param {Pair} point */
function mark([across, down]) {
  const ring = h("div", { className: "focus-mark" });
  Object.assign(ring.style, { left: `${100 * across}%`, top: `${100 * down}%` });
  document.querySelector(".viewfinder .frame")?.append(ring);
  setTimeout(() => ring.remove(), 1200);
}
