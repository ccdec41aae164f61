// Flies by the keyboard as the game does in creative mode. The arrows look around.

import { along, forward, turned } from "../core/pose.js";
import { set, state } from "../core/state.js";
import { isTyping } from "../ui/dom.js";
import { ARROWS } from "../ui/gestures.js";
import { isFlying } from "./viewfinder.js";

const TURN_DEGREES_A_SECOND = 80;

/** After a hitch, the camera goes no further than this would take it. */
const MAX_STEP_SECONDS = 0.1;

/** Shift is also held for Shift+Tab and for capitals, so it sinks only after this. */
const SHIFT_DELAY_MS = 150;

/** By their place on the keyboard, whatever its layout. */
const MOVES = ["KeyW", "KeyA", "KeyS", "KeyD"];
const CLIMBS = ["Space", "ShiftLeft", "ShiftRight"];

export function flyByKeys() {
  /** When each was pressed. @type {Map<string, number>} */
  const held = new Map();
  let last = 0;
  let isRunning = false;

  /** @param {string} plus @param {string} minus */
  const axis = (plus, minus) => Number(held.has(plus)) - Number(held.has(minus));

  function step() {
    isRunning = held.size > 0;
    if (!isRunning) return;
    requestAnimationFrame(step);
    const now = performance.now();
    const seconds = Math.min((now - last) / 1000, MAX_STEP_SECONDS);
    last = now;
    if (!state.pose || !isFlying()) return;
    const turn = TURN_DEGREES_A_SECOND * seconds;
    const pose = turned(
      state.pose,
      axis("ArrowRight", "ArrowLeft") * turn,
      axis("ArrowDown", "ArrowUp") * turn,
    );
    const blocks = state.speed * seconds;
    const sinks = now - (held.get("ShiftLeft") ?? held.get("ShiftRight") ?? now) > SHIFT_DELAY_MS;
    pose.pos = along(pose.pos, forward(pose.yaw, 0), axis("KeyW", "KeyS") * blocks);
    pose.pos = along(pose.pos, forward(pose.yaw + 90, 0), axis("KeyD", "KeyA") * blocks);
    pose.pos = along(pose.pos, [0, 1, 0], (Number(held.has("Space")) - Number(sinks)) * blocks);
    set({ pose });
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Tab") return held.clear();
    if (!isOurs(event)) return;
    event.preventDefault();
    // From here on, Space must not press the button that was clicked last.
    /** @type {HTMLElement | null} */ (document.querySelector(".viewfinder canvas"))?.focus();
    if (!held.has(event.code)) held.set(event.code, performance.now());
    if (isRunning) return;
    isRunning = true;
    last = performance.now();
    requestAnimationFrame(step);
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
}

/** Letters fly from anywhere but a text field. The other keys are a control's while it has the focus.
 * @param {KeyboardEvent} event */
function isOurs(event) {
  const { target, code } = event;
  if (!(isFlying() || state.screen === "opening") || !(target instanceof Element)) return false;
  const takesNoLetters =
    target.matches("[type=range], [type=radio], [type=checkbox]") && !target.closest("dialog");
  if (MOVES.includes(code)) return takesNoLetters || !isTyping(event);
  return (CLIMBS.includes(code) || code in ARROWS) && target.matches("body, .viewfinder canvas");
}
