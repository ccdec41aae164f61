// The live picture, and the frame that a download would have.

import { radians } from "../core/pose.js";
import {
  COLOR_KEYS,
  cameraShot,
  frameSize,
  isPhoto,
  isWallFramed,
  PHOTO_KEYS,
  projection,
  SCENE_KEYS,
  sketched,
  stamps,
  view,
} from "../core/shots.js";
import { state, watch } from "../core/state.js";
import { h, place } from "../ui/dom.js";
import { LiveCanvas, sharpSize } from "../ui/live-canvas.js";
import { clearProblems } from "../ui/notices.js";
import { sentence } from "../ui/words.js";

/** @import { Pair, Settings, Shot } from "../core/types.js" */

/** @typedef {{element: HTMLElement, canvas: HTMLCanvasElement, shot: () => Shot}} Viewfinder */

const FRAME_KEYS = /** @type {const} */ (["frame", "size", "filmSize", "across", "down", "mapColors"]);

/** What the bars above and below cover, in pixels. */
const BARS = { top: 68, camera: 60, film: 196 };

/** A finer picture than this would only be shrunk to fit the screen. */
const MAX_EXACT_PIXELS = 2560 * 1440;

/** A photo is first taken with few pixels and paths. The screen's own pixels would be too long in coming. */
const PHOTO = { firstPixels: 384 * 216, firstPaths: 4, mostPixels: 1280 * 720 };

export const isFlying = () => state.screen === "camera" || state.screen === "film";

/** Whether the result itself is shown. Otherwise the view goes on around the frame, which
 * would change a photo's exposure. */
const isExact = () =>
  state.mapColors ||
  state.look !== "game" ||
  projection() === "panorama" ||
  Object.values(stamps()).some(Boolean);

/** @param {() => void} whenSharp @returns {Viewfinder} */
export function viewfinder(whenSharp) {
  const canvas = h("canvas", { ariaLabel: "Viewfinder", role: "application", tabIndex: 0 });
  const frame = h("div", { className: "frame" });
  const warning = h("p", { className: "warning", role: "status" });
  const bar = h("progress", { ariaLabel: "Refining the photo" });
  const refining = h("p", { className: "refining", hidden: true }, "Refining the photo", bar);
  const element = h("div", { className: "viewfinder" }, canvas, frame, warning, refining);
  /** How many times higher the canvas is than the frame. */
  let overscan = 1;
  /** @type {Pair} */
  let sharp = [1, 1];

  /** @param {Pair} size @param {Settings} [more] @returns {Shot} */
  function shotAt(size, more) {
    const sized = {
      maps: null,
      // They might not fit a draft.
      caption: null,
      overlay: null,
      size: size.join("x"),
      ...(state.look === "game" ? { samples: 1 } : {}),
      ...more,
    };
    if (isExact()) return cameraShot(sized);
    return { command: "render", settings: { ...view(), fov: widened(overscan), ...sized } };
  }

  function refinements() {
    if (isPhoto()) return photos();
    const [width, height] = frameSize();
    if (isExact())
      return [width * height <= MAX_EXACT_PIXELS || state.mapColors ? cameraShot() : shotAt(sharp, stamps())];
    return [shotAt(sharp), shotAt(sharp, { samples: 2 })];
  }

  function photos() {
    const pixels = Math.min(PHOTO.mostPixels, sharp[0] * sharp[1]);
    const size = within(frameSize(), pixels);
    const last = state.mapColors || size[0] === frameSize()[0] ? cameraShot() : shotAt(size, stamps());
    if (size[0] * size[1] <= PHOTO.firstPixels) return [last];
    return [shotAt(within(size, PHOTO.firstPixels), { paths: PHOTO.firstPaths }), last];
  }

  const live = new LiveCanvas(canvas, {
    draft(shrink) {
      if (!isFlying() || !state.pose || !element.isConnected) return null;
      // Errors that are passed on from pixel to pixel would crawl.
      /** @type {Settings} */
      const steady = state.mapColors && state.dither !== "none" ? { dither: "ordered" } : {};
      const shot = shotAt(shrink(isExact() ? frameSize() : sharp), steady);
      return { ...shot, settings: sketched(shot.settings) };
    },
    refinements,
    progress(share) {
      refining.hidden = share === null;
      bar.value = share ?? 0;
    },
    shown({ head }, isDraft) {
      // What follows the semicolon is advice for the command line.
      const text = isDraft ? "" : head.report.warnings[0]?.split(";")[0];
      if (text || warning.textContent) warning.textContent = text ? sentence(text) : "";
      if (!isDraft) whenSharp();
    },
  });

  function layOut() {
    if (!isFlying() || !element.isConnected) return;
    const box = frameBox(element.clientWidth, element.clientHeight);
    const [, top = 0, , height = 1] = box;
    place(frame, box);
    // The view's middle is the frame's, so the canvas reaches as far above that as below.
    const reach = Math.max(top + height / 2, element.clientHeight - top - height / 2);
    place(canvas, isExact() ? box : [0, top + height / 2 - reach, element.clientWidth, 2 * reach]);
    overscan = (2 * reach) / height;
    sharp = sharpSize(canvas);
    canvas.classList.toggle("pixelated", isExact() && frameSize()[1] < height);
    frame.classList.toggle("tiled", isWallFramed());
    frame.style.backgroundSize = `${100 / state.across}% ${100 / state.down}%`;
  }

  new ResizeObserver(() => {
    layOut();
    live.move();
  }).observe(element);
  watch([...SCENE_KEYS, ...FRAME_KEYS, ...COLOR_KEYS], () => {
    clearProblems(element.parentElement ?? element);
    layOut();
    live.move();
  });
  watch(PHOTO_KEYS, () => {
    if (!isPhoto() || !isFlying() || !state.pose || !element.isConnected) return;
    clearProblems(element.parentElement ?? element);
    live.retouch();
  });
  watch(["pose"], () => live.move());
  watch(["screen"], () => {
    layOut();
    live.jump();
    if (isFlying()) queueMicrotask(() => canvas.focus());
  });
  return { element, canvas, shot: () => shotAt(sharp) };
}

/** The same shape, with about so many pixels at most. @param {Pair} size @param {number} pixels @returns {Pair} */
function within([width, height], pixels) {
  const scale = Math.min(1, Math.sqrt(pixels / (width * height)));
  return [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
}

/** The largest box of the frame's shape. @param {number} width @param {number} height */
function frameBox(width, height) {
  const isInset = isWallFramed() || state.screen === "film";
  const top = isInset ? BARS.top : 0;
  const room = Math.max(1, height - top - (isInset ? BARS[state.screen === "film" ? "film" : "camera"] : 0));
  const [across, down] = frameSize();
  const scale = Math.min(width / across, room / down);
  return [(width - across * scale) / 2, top + (room - down * scale) / 2, across * scale, down * scale];
}

/** The field of view that leaves the chosen one inside the frame. @param {number} overscan */
function widened(overscan) {
  if (projection() === "orthographic") return Math.min(state.viewHeight * overscan, 2048);
  return Math.min((2 * Math.atan(Math.tan(radians(state.fov / 2)) * overscan)) / radians(1), 179);
}
