// The pictures that were put into a world, with undo and redo.

import { call, latestOnly, send } from "../core/server.js";
import { access } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { button, hint, toggle } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { clearProblems, errorSlot, notify, showProblem } from "../ui/notices.js";
import { counted } from "../ui/words.js";
import { showGameCommands, showPending } from "./game-commands.js";
import { worldPicker } from "./world-picker.js";

/** @typedef {{name: string, columns: number, rows: number, frames: number | null, commands: string[], functions: string[]}} Picture */
/** @typedef {{names: string[], isRemoval: boolean}} Step */

export function albumScreen() {
  const picker = h("div", { className: "group" });
  const cards = h("div", { className: "cards" });
  const undo = button("Undo", () => move("undo", "Undid"), { icon: "undo" });
  const redo = button("Redo", () => move("redo", "Redid"), { icon: "redo" });
  const screen = h(
    "main",
    { className: "page album" },
    h("header", {}, h("h1", {}, "Album"), picker, toggle("live", "The world is open"), undo, redo),
    cards,
  );
  const nextSignal = latestOnly();

  async function load() {
    const signal = nextSignal();
    const path = state.into?.path;
    clearProblems(screen);
    undo.disabled = redo.disabled = true;
    if (!path) return fill(cards, empty("Choose a world to see the pictures in it."));
    fill(cards);
    /** @type {{pictures: Picture[], undo: Step | null, redo: Step | null} | void} */
    const album = await call("album", { path, ...access() }, signal).catch((error) =>
      showProblem(error, "into"),
    );
    if (!album) return;
    Object.assign(undo, { disabled: !album.undo, title: album.undo ? `Undo ${told(album.undo)}` : "" });
    Object.assign(redo, { disabled: !album.redo, title: album.redo ? `Redo ${told(album.redo)}` : "" });
    const none = "Nothing here yet. Frame a view or convert a picture, then choose “Put in world”.";
    fill(
      cards,
      ...album.pictures.map((picture) => card(picture, path, signal, load)),
      album.pictures.length === 0 && empty(none),
    );
  }

  /** @param {string} route @param {string} done */
  async function move(route, done) {
    const step = await call(`album/${route}`, { path: state.into?.path, ...access() }).catch((error) =>
      showProblem(error, "into"),
    );
    if (!step) return;
    notify(`${done} ${told(step)}.`);
    showPending(step.updates);
    await load();
  }

  watch(["screen"], () => {
    screen.hidden = state.screen !== "album";
    if (screen.hidden) return;
    fill(picker, worldPicker(load));
    load();
  });
  watch(["live"], () => screen.hidden || load());
  return screen;
}

/** @param {Step} step */
const told = ({ names, isRemoval }) => `${isRemoval ? "removing" : "putting in"} “${names.join("”, “")}”`;

/** @param {string} text */
function empty(text) {
  return h(
    "div",
    { className: "empty" },
    hint(text),
    button("Make map art", () => set({ screen: "art" })),
  );
}

/** @param {Picture} picture @param {string} path @param {AbortSignal} signal @param {() => unknown} changed */
function card(picture, path, signal, changed) {
  const { name, columns, rows, frames } = picture;
  const image = h("img", { className: "thumbnail", alt: "" });
  const detail = h("small", {}, `${columns} × ${rows}${frames ? `, ${counted(frames, "frame")}` : ""}`);
  function open() {
    const dialog = showGameCommands(picture);
    async function remove() {
      const { updates } = await call("album/remove", { path, name, ...access() });
      dialog.close();
      showPending(updates);
      notify(`“${name}” has left the album. Its maps stay where they hang.`);
      changed();
    }
    dialog.append(errorSlot("dialog"), h("footer", {}, button("Remove from the album", remove)));
  }
  image.onload = () => {
    image.classList.add("ready");
    URL.revokeObjectURL(image.src);
  };
  send("album/picture", { path, name, moves: frames !== null }, signal)
    .then(async (response) => {
      image.src = URL.createObjectURL(await response.blob());
    })
    .catch(() => detail.append(" · its maps cannot be read"));
  return h("button", { className: "card", onclick: open }, image, h("strong", {}, name), detail);
}
