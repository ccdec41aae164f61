// Which part of a picture a canvas shows, and how large.

import { clamp } from "../core/pose.js";

/** @import { Pair } from "../core/types.js" */

/** What is left free for the bars, above and below, and at each side. */
const MARGIN = { vertical: 72, horizontal: 24 };

const MAX_SCALE = 64;

export class Viewport {
  /** Screen pixels for each of the picture's. */
  scale = 1;
  /** @type {Pair} */
  #size = [0, 0];
  /** The picture's point in the middle of the canvas. @type {Pair} */
  #focus = [0, 0];
  #canvas;
  #changed;

  /** @param {HTMLElement} canvas @param {() => void} changed */
  constructor(canvas, changed) {
    this.#canvas = canvas;
    this.#changed = changed;
    new ResizeObserver(() => this.fit()).observe(canvas);
  }

  /** A picture of the same size keeps its place. @param {Pair} size */
  show(size) {
    const isSame = size.join() === this.#size.join();
    this.#size = size;
    if (isSame) this.#changed();
    else this.fit();
  }

  fit() {
    this.scale = this.#fitting();
    this.#focus = [this.#size[0] / 2, this.#size[1] / 2];
    this.#changed();
  }

  /** @param {number} right @param {number} down In screen pixels. */
  pan(right, down) {
    const [x, y] = this.#focus;
    this.#focus = [
      clamp(x - right / this.scale, 0, this.#size[0]),
      clamp(y - down / this.scale, 0, this.#size[1]),
    ];
    this.#changed();
  }

  /** @param {number} factor @param {Pair} around The point of the canvas that stays. */
  zoom(factor, around = this.middle()) {
    const before = this.scale;
    this.scale = clamp(before * factor, this.#fitting() / 2, MAX_SCALE);
    const [x, y] = this.middle();
    const growth = this.scale / before - 1;
    this.pan((x - around[0]) * growth, (y - around[1]) * growth);
  }

  /** @returns {Pair} */
  middle() {
    return [this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2];
  }

  /** Where the picture lies on the canvas. @returns {[number, number, number, number]} */
  box() {
    const [x, y] = this.middle();
    const left = Math.round(x - this.#focus[0] * this.scale);
    const top = Math.round(y - this.#focus[1] * this.scale);
    return [left, top, this.#size[0] * this.scale, this.#size[1] * this.scale];
  }

  /** @param {Pair} point @returns {Pair | null} */
  pixelAt([x, y]) {
    const [left, top, width, height] = this.box();
    if (x < left || y < top || x >= left + width || y >= top + height) return null;
    return [Math.floor((x - left) / this.scale), Math.floor((y - top) / this.scale)];
  }

  /** A whole number where it can be, since uneven pixels lay a pattern over the dithering. */
  #fitting() {
    const across = (this.#canvas.clientWidth - 2 * MARGIN.horizontal) / this.#size[0];
    const down = (this.#canvas.clientHeight - 2 * MARGIN.vertical) / this.#size[1];
    const scale = clamp(Math.min(across, down), 0.01, MAX_SCALE);
    return scale < 2 ? scale : Math.floor(scale * devicePixelRatio) / devicePixelRatio;
  }
}
