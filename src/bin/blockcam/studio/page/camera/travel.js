// Takes the camera somewhere else.

import { resolve } from "../core/aiming.js";
import { along, between, distance } from "../core/pose.js";
import { set, state } from "../core/state.js";

/** @import { Pose, Settings } from "../core/types.js" */

const GLIDE_MS = 450;

/** Further than this, a glide would load all the land on the way. */
const MAX_GLIDE_BLOCKS = 200;

/** How a camera that is put on the map hovers. */
const HOVER = { blocks: 16, pitch: 25 };

/** It gives way to any other movement. @param {Pose} target */
export function glideTo(target) {
  const from = state.pose;
  const isNear = from?.dimension === target.dimension && distance(from.pos, target.pos) < MAX_GLIDE_BLOCKS;
  if (!from || !isNear || matchMedia("(prefers-reduced-motion)").matches) return set({ pose: target });
  const began = performance.now();
  let pose = from;
  const step = () => {
    if (state.pose !== pose) return;
    const time = (performance.now() - began) / GLIDE_MS;
    pose = time < 1 ? { ...target, ...between(from, target, time * time * (3 - 2 * time)) } : target;
    set({ pose });
    if (time < 1) requestAnimationFrame(step);
  };
  step();
}

/** @param {Settings} viewpoint As the command line takes it. */
export async function goTo(viewpoint) {
  set({ pose: (await resolve(viewpoint)).pose });
}

/** Goes above the ground there. @param {number} x @param {number} z */
export async function goAbove(x, z) {
  if (!state.pose) return;
  const { yaw, dimension } = state.pose;
  const { pose } = await resolve({ pos: `${x.toFixed(1)},~,${z.toFixed(1)}`, dimension });
  const hasRoof = dimension === "minecraft:the_nether";
  const hovering = { pos: along(pose.pos, [0, 1, 0], HOVER.blocks), pitch: HOVER.pitch };
  set({ pose: { ...pose, yaw, ...(hasRoof ? { pitch: 0 } : hovering) } });
}
