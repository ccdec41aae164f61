// Poses, as in the game: +x is east, +y up and +z south; yaw 0 looks south and 90 west.

import { state } from "./state.js";

/** @import { Point, Pose, Stance } from "./types.js" */

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {number} degrees */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/** @param {Point} from @param {Point} direction @param {number} blocks @returns {Point} */
export function along([x, y, z], [east, up, south], blocks) {
  return [x + east * blocks, y + up * blocks, z + south * blocks];
}

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** @param {number} yaw @param {number} pitch @returns {Point} */
export function forward(yaw, pitch) {
  const level = Math.cos(radians(pitch));
  return [-Math.sin(radians(yaw)) * level, -Math.sin(radians(pitch)), Math.cos(radians(yaw)) * level];
}

const eyeHeight = () => Number(state.extra.eye ?? (state.look === "classic" ? 1.8 : 1.62));

/** @param {Stance} pose */
export const eyeOf = (pose) => along(pose.pos, [0, 1, 0], eyeHeight());

/** @template {Stance} T @param {T} pose @param {number} right @param {number} down In degrees. @returns {T} */
export function turned(pose, right, down) {
  const yaw = ((((pose.yaw + right + 180) % 360) + 360) % 360) - 180;
  return { ...pose, yaw, pitch: clamp(pose.pitch + down, -90, 90) };
}

/** Keeps the angles, and stands so that the target is straight ahead.
 * @template {Stance} T @param {T} pose @param {Point} target @param {number} blocks @returns {T} */
export function standingOff(pose, target, blocks) {
  const eye = along(target, forward(pose.yaw, pose.pitch), -blocks);
  return { ...pose, pos: along(eye, [0, -1, 0], eyeHeight()) };
}

/** @param {Pose} pose @param {Point} target @returns {Pose} */
export function facing(pose, target) {
  const [east, up, south] = along(target, eyeOf(pose), -1);
  const yaw = Math.atan2(-east, south) / radians(1);
  return { ...pose, yaw, pitch: Math.atan2(-up, Math.hypot(east, south)) / radians(1) };
}

/** @param {Stance} from @param {Stance} to @param {number} share @returns {Stance} */
export function between(from, to, share) {
  const turn = turned(to, -from.yaw, 0).yaw;
  const pos = along(from.pos, along(to.pos, from.pos, -1), share);
  return turned({ ...from, pos }, turn * share, (to.pitch - from.pitch) * share);
}

/** The line that F3+C would copy. @param {Pose} pose */
export function teleport({ dimension, pos, yaw, pitch }) {
  const numbers = [...pos, yaw, pitch].map((number) => number.toFixed(2));
  return `/execute in ${dimension} run tp @s ${numbers.join(" ")}`;
}
