// A line for live pictures. The server drops the one that it is drawing as soon as another is asked for.

import { Problem, unpack } from "./server.js";

/** @import { Packet, Shot } from "./types.js" */

export class FrameSocket {
  /** @type {Promise<WebSocket> | null} */
  #socket = null;
  #id = 0;
  /** @type {{resolve: (packet: Packet | null) => void, reject: (problem: Problem) => void} | null} */
  #waiting = null;
  /** @type {((packet: Packet) => void) | undefined} */
  #hear;

  /**
   * @param {Shot | null} shot Null only cancels.
   * @param {(packet: Packet) => void} [hear] Gets a `percent` that is done, or a photo so far.
   * @returns {Promise<Packet | null>} Null if a later request took its place.
   */
  draw(shot, hear) {
    this.#hear = hear;
    this.#waiting?.resolve(null);
    const id = ++this.#id;
    this.#socket ??= this.#connect();
    this.#socket.then((socket) => socket.send(JSON.stringify({ id, shot, wantsNews: hear !== undefined })));
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
    });
  }

  cancel() {
    if (this.#waiting) this.draw(null).catch(() => {});
  }

  /** Frees the threads that the server keeps for it. */
  close() {
    this.cancel();
    this.#waiting = null;
    this.#socket?.then((socket) => socket.close());
  }

  /** @returns {Promise<WebSocket>} */
  #connect() {
    const socket = new WebSocket(new URL("api/frames", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => {
      const packet = unpack(event.data);
      if (packet.head.id !== this.#id) return;
      if (packet.head.isNews) return this.#hear?.(packet);
      if (packet.head.problem) this.#waiting?.reject(new Problem(packet.head.problem));
      else this.#waiting?.resolve(packet);
      this.#waiting = null;
    };
    socket.onclose = () => {
      this.#socket = null;
      this.#waiting?.reject(Problem.stopped());
      this.#waiting = null;
    };
    return new Promise((resolve) => {
      socket.onopen = () => resolve(socket);
    });
  }
}
