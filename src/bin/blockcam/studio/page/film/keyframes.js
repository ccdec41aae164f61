// A film's keyframes, which the program sees as a path file.

import { distance, teleport } from "../core/pose.js";
import { call, latestOnly, Problem, upload } from "../core/server.js";
import { set, state, watch } from "../core/state.js";

/** @import { Keyframe, Stance } from "../core/types.js" */

/** The timeline has a card for each. */
const MAX_KEYFRAMES = 200;

/** The program's own speed on a path. */
const BLOCKS_A_SECOND = 10;

export const LEG_SECONDS = { least: 0.1, most: 600 };

/** When each keyframe is reached. */
export function arrivals() {
  let seconds = 0;
  return state.keyframes.map((keyframe, index) => {
    if (index > 0) seconds += keyframe.seconds;
    return seconds;
  });
}

export function pathFile() {
  const times = arrivals();
  const lines = state.keyframes.map(({ pose }, index) => `${times[index]?.toFixed(2)}s ${teleport(pose)}\n`);
  return new File(["# A camera path for `blockcam animate --path`.\nformat = 1\n", ...lines], "path.txt");
}

export function addKeyframe() {
  const { pose, keyframes } = state;
  const last = keyframes.at(-1)?.pose;
  if (!pose) return;
  if (last && last.dimension !== pose.dimension)
    throw Problem.saying("A film stays in one dimension", "path");
  if (keyframes.length >= MAX_KEYFRAMES)
    throw Problem.saying(`The timeline holds ${MAX_KEYFRAMES} keyframes`, "path");
  const natural = Math.round((2 * distance((last ?? pose).pos, pose.pos)) / BLOCKS_A_SECOND) / 2;
  set({ keyframes: [...keyframes, { pose, seconds: Math.min(Math.max(natural, 2), LEG_SECONDS.most) }] });
}

/** @param {number} index @param {Partial<Keyframe>} changes */
export function changeKeyframe(index, changes) {
  set({
    keyframes: state.keyframes.map((keyframe, at) => (at === index ? { ...keyframe, ...changes } : keyframe)),
  });
}

/** @param {number} index */
export function removeKeyframe(index) {
  set({ keyframes: state.keyframes.toSpliced(index, 1) });
}

/** The times stay where they are. @param {number} from @param {number} to */
export function moveKeyframe(from, to) {
  const poses = state.keyframes.map(({ pose }) => pose);
  poses.splice(to, 0, ...poses.splice(from, 1));
  set({
    keyframes: state.keyframes.map((keyframe, at) => ({ ...keyframe, pose: poses[at] ?? keyframe.pose })),
  });
}

/** @param {File} file */
export async function openPath(file) {
  /** @type {{dimension: string | null, keyframes: {seconds: number, pose: Stance}[]}} */
  const course = await call("course", { path: await upload(file) });
  if (course.keyframes.length > MAX_KEYFRAMES) {
    throw Problem.saying(
      `${file.name} has more than the ${MAX_KEYFRAMES} poses that the timeline holds`,
      "path",
    );
  }
  const dimension = course.dimension ?? state.pose?.dimension ?? "minecraft:overworld";
  const keyframes = course.keyframes.map(({ seconds, pose }, index) => {
    const leg = seconds - (course.keyframes[index - 1]?.seconds ?? seconds - 2);
    return { pose: { ...pose, dimension }, seconds: Math.max(Number(leg.toFixed(2)), LEG_SECONDS.least) };
  });
  set({ keyframes, pose: keyframes[0]?.pose ?? state.pose });
}

/** Keeps `course` at what the program would fly. */
export function followKeyframes() {
  const nextSignal = latestOnly();
  watch(["keyframes"], async () => {
    const signal = nextSignal();
    set({ course: null });
    if (state.keyframes.length < 2) return;
    const path = await upload(pathFile());
    set({ course: { path, poses: (await call("course", { path }, signal)).poses } });
  });
}
