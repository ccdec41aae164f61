// A canvas that draws small while things move, and finer once they are still.

import { clamp } from "../core/pose.js";
import { FrameSocket } from "../core/socket.js";
import { paint } from "./dom.js";
import { showProblem } from "./notices.js";

/** @import { Packet, Pair, Shot } from "../core/types.js" */

/** A draft's size is steered so that it takes this long. */
const DRAFT_MS = 28;
const DRAFT_PIXELS = { least: 192 * 108, first: 384 * 216, most: 960 * 540 };

/** Longer than the gap between two steps of a movement. */
const STILL_MS = 70;

/**
 * @typedef {object} Subject
 * @property {(shrink: (size: Pair) => Pair) => Shot | null} draft Null if there is nothing to draw.
 * @property {() => Shot[]} refinements Each is finer than the one before.
 * @property {(packet: Packet, isDraft: boolean) => void} [shown]
 * @property {(share: number | null) => void} [progress] Of a photo that is being refined; null if none is.
 */

export class LiveCanvas {
  #socket = new FrameSocket();
  #draftPixels = DRAFT_PIXELS.first;
  #isDrafting = false;
  #isStale = false;
  #timer = 0;
  #canvas;
  #subject;

  /** @param {HTMLCanvasElement} canvas @param {Subject} subject */
  constructor(canvas, subject) {
    this.#canvas = canvas;
    this.#subject = subject;
  }

  /** For a step of a movement. A draft may finish, or a long movement would show nothing. */
  move() {
    if (this.#isDrafting) this.#isStale = true;
    else this.jump();
  }

  /** Drops whatever is being drawn. */
  jump() {
    clearTimeout(this.#timer);
    this.#canvas.ariaBusy = "true";
    this.#isStale = false;
    this.#subject.progress?.(null);
    const shot = this.#subject.draft((size) => this.#shrunk(size));
    this.#isDrafting = shot !== null;
    if (shot) this.#draft(shot).catch((error) => this.#fail(error));
    else this.#socket.cancel();
  }

  /** For a change that a draft would not show. The picture stays until a finer one comes. */
  retouch() {
    if (this.#isDrafting) return;
    clearTimeout(this.#timer);
    this.#canvas.ariaBusy = "true";
    this.#refine().catch((error) => this.#fail(error));
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket.close();
  }

  /** @param {Shot} shot */
  async #draft(shot) {
    const began = performance.now();
    const packet = await this.#socket.draw(shot);
    if (!packet) return;
    const pace = clamp(DRAFT_MS / (performance.now() - began), 0.5, 1.5) ** 0.3;
    this.#draftPixels = clamp(this.#draftPixels * pace, DRAFT_PIXELS.least, DRAFT_PIXELS.most);
    this.#isDrafting = false;
    // The next is asked for first, so that the server draws while the page paints.
    if (this.#isStale) this.jump();
    else this.#timer = setTimeout(() => this.#refine().catch((error) => this.#fail(error)), STILL_MS);
    this.#show(packet, true);
  }

  async #refine() {
    const shots = this.#subject.refinements();
    for (const shot of shots) {
      const isPhoto = shot.settings.look === "photo";
      if (isPhoto) this.#subject.progress?.(0);
      const hear = isPhoto && shot === shots.at(-1) ? this.#hear.bind(this) : undefined;
      const packet = await this.#socket.draw(shot, hear);
      if (!packet) return;
      this.#show(packet, false);
      this.#canvas.ariaBusy = "false";
    }
    this.#subject.progress?.(null);
  }

  /** @param {Packet} news */
  #hear({ head, body }) {
    if (head.size) paint(this.#canvas, head.size, body);
    else this.#subject.progress?.(head.percent / 100);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#isDrafting = false;
    this.#canvas.ariaBusy = "false";
    this.#subject.progress?.(null);
    if (this.#isStale) this.jump();
    else showProblem(error);
  }

  /** @param {Packet} packet @param {boolean} isDraft */
  #show(packet, isDraft) {
    paint(this.#canvas, packet.head.size, packet.body);
    this.#subject.shown?.(packet, isDraft);
  }

  /** The height goes in steps, so that the picture does not shimmer. @param {Pair} size @returns {Pair} */
  #shrunk([width, height]) {
    const fitting = Math.sqrt((this.#draftPixels * height) / width);
    const rows = Math.min(height, Math.ceil(fitting / 18) * 18);
    return [Math.max(1, Math.round((rows * width) / height)), rows];
  }
}

/** As many pixels as the screen gives an element, up to what is quick to draw.
 * @param {HTMLElement} element @returns {Pair} */
export function sharpSize({ clientWidth, clientHeight }) {
  const scale = Math.min(devicePixelRatio, Math.sqrt((1920 * 1200) / (clientWidth * clientHeight)));
  return [Math.max(1, Math.round(clientWidth * scale)), Math.max(1, Math.round(clientHeight * scale))];
}
