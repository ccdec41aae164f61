// What the mouse or a trackpad does in the viewfinder.

import { blockAt } from "../core/aiming.js";
import { along, clamp, distance, eyeOf, facing, forward, standingOff, turned } from "../core/pose.js";
import { hasLens } from "../core/shots.js";
import { set, state } from "../core/state.js";
import { onDrag, onWheel } from "../ui/gestures.js";
import { notify } from "../ui/notices.js";
import { focusOn } from "./focusing.js";
import { glideTo } from "./travel.js";

/** @import { Pair, Point } from "../core/types.js" */
/** @import { Viewfinder } from "./viewfinder.js" */

/** The game's, at its usual sensitivity. */
const LOOK_DEGREES_A_PIXEL = 0.15;
const ORBIT_DEGREES_A_PIXEL = 0.3;

/** Where the camera circles if it sees only sky, and how near a double click brings it. */
const SKY_PIVOT_BLOCKS = 40;
const ARRIVAL_BLOCKS = 10;

/** A click waits so long for a second one before it takes the mouse, or focuses. */
const DOUBLE_CLICK_MS = 350;

/** @param {Viewfinder} finder */
export function steerByPointer(finder) {
  const { canvas } = finder;
  let clicking = 0;
  // Browsers refuse it for a moment after Escape.
  const lock = () => Promise.resolve(canvas.requestPointerLock()).catch(() => {});
  /** @param {PointerEvent} press */
  const click = (press) => {
    const point = pointOf(canvas, press);
    clearTimeout(clicking);
    clicking = setTimeout(() => (hasLens() ? focusOn(point) : lock()), DOUBLE_CLICK_MS);
  };
  canvas.addEventListener("pointerdown", () => {
    clearTimeout(clicking);
    if (document.pointerLockElement) document.exitPointerLock();
  });
  onDrag(canvas, (press) => (press.button === 0 ? orbit(finder) : look), click);
  canvas.addEventListener("mousemove", (event) => {
    if (document.pointerLockElement) look(event.movementX, event.movementY);
  });
  canvas.addEventListener("dblclick", (event) => {
    clearTimeout(clicking);
    approach(finder, event);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  onWheel(canvas, (factor) => set({ speed: clamp(state.speed * factor, 1, 200) }));
  document.addEventListener("pointerlockchange", () => {
    document.body.classList.toggle("looking", document.pointerLockElement !== null);
  });
}

/** From 0 to 1, across and down. @param {HTMLElement} canvas @param {MouseEvent} event @returns {Pair} */
function pointOf(canvas, event) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

/** @param {number} right @param {number} down */
function look(right, down) {
  if (state.pose)
    set({ pose: turned(state.pose, right * LOOK_DEGREES_A_PIXEL, down * LOOK_DEGREES_A_PIXEL) });
}

/** Circles the block in the middle of the view. @param {Viewfinder} finder */
function orbit(finder) {
  /** @type {Point | null} */
  let pivot = null;
  const waiting = { right: 0, down: 0 };
  /** @param {number} right @param {number} down */
  function turn(right, down) {
    waiting.right += right * ORBIT_DEGREES_A_PIXEL;
    waiting.down += down * ORBIT_DEGREES_A_PIXEL;
    if (!pivot || !state.pose) return;
    const blocks = distance(eyeOf(state.pose), pivot);
    set({ pose: standingOff(turned(state.pose, waiting.right, waiting.down), pivot, blocks) });
    waiting.right = waiting.down = 0;
  }
  blockAt(finder.shot(), [0.5, 0.5]).then((block) => {
    const { pose } = state;
    pivot = block ?? (pose && along(eyeOf(pose), forward(pose.yaw, pose.pitch), SKY_PIVOT_BLOCKS));
    turn(0, 0);
  });
  return turn;
}

/** @param {Viewfinder} finder @param {MouseEvent} event */
async function approach({ canvas, shot }, event) {
  const block = await blockAt(shot(), pointOf(canvas, event));
  if (!block || !state.pose) return notify("There is no block there to go to.");
  const blocks = Math.min(ARRIVAL_BLOCKS, distance(eyeOf(state.pose), block) / 2);
  glideTo(standingOff(facing(state.pose, block), block, blocks));
}
