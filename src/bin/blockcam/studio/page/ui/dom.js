// Builds elements. Text only ever becomes text nodes, so no name can turn into markup.

/** @import { Packet, Pair } from "../core/types.js" */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** @param {HTMLCanvasElement} canvas */
export const brush = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** Makes a canvas the picture at the start of `rgba`.
 * @param {HTMLCanvasElement} canvas @param {Pair} size @param {Packet["body"]} rgba */
export function paint(canvas, [width, height], rgba) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  brush(canvas).putImageData(new ImageData(rgba.subarray(0, width * height * 4), width, height), 0, 0);
  return canvas;
}

/** Clears a canvas, with a pixel for each of the screen's and a brush that counts in the page's.
 * @param {HTMLCanvasElement} canvas */
export function cleared(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = brush(canvas);
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** @param {HTMLElement} element @param {number[]} box Left, top, width and height, in pixels. */
export function place(element, box) {
  const [left, top, width, height] = box.map((pixels) => `${pixels}px`);
  Object.assign(element.style, { left, top, width, height });
}

/** Whether a key press belongs to a control or a dialog. @param {Event} event */
export function isTyping(event) {
  return event.target instanceof Element && event.target.closest("input, select, textarea, dialog") !== null;
}

/** @param {string} name @param {string | Blob} content Its address, or itself. */
export function download(name, content) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  h("a", { href, download: name }).click();
}

/** Lets the user pick a file with the system's own dialog. @param {string} accept @returns {Promise<File | null>} */
export function pickFile(accept) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", accept });
    input.onchange = () => resolve(input.files?.[0] ?? null);
    input.oncancel = () => resolve(null);
    input.click();
  });
}
