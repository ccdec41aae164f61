// The strip of keyframes under the film screen's viewfinder.

import { clamp } from "../core/pose.js";
import { view } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { button, hint, iconButton } from "../ui/controls.js";
import { download, fill, h, isTyping, pickFile } from "../ui/dom.js";
import { clearProblems, errorSlot, showProblem } from "../ui/notices.js";
import { thumbnail } from "../ui/thumbnail.js";
import {
  addKeyframe,
  changeKeyframe,
  followKeyframes,
  LEG_SECONDS,
  moveKeyframe,
  openPath,
  pathFile,
  removeKeyframe,
} from "./keyframes.js";
import { player } from "./player.js";

/** @import { Keyframe, Pose } from "../core/types.js" */

/** So that a change of order or time draws nothing anew. @type {WeakMap<Pose, HTMLCanvasElement>} */
const pictures = new WeakMap();

export function timeline() {
  followKeyframes();
  const strip = h("div", { className: "strip" });
  const save = iconButton("download", "Save the path", () => download("path.txt", pathFile()));
  const open = iconButton("folder", "Open a path", async () => {
    const file = await pickFile(".txt");
    if (file) await openPath(file).catch((error) => showProblem(error, "path"));
  });
  const add = async () => {
    addKeyframe();
    strip.scrollLeft = strip.scrollWidth;
  };
  const adder = button("Add keyframe", add, { icon: "plus", kind: "primary" });
  adder.title = "Or press K";
  const element = h(
    "section",
    { className: "timeline float", ariaLabel: "Timeline" },
    h("div", { className: "line" }, adder, ...player(), open, save),
    errorSlot("path"),
    strip,
  );
  addEventListener("keydown", (event) => {
    if (
      event.code === "KeyK" &&
      !event.repeat &&
      !event.ctrlKey &&
      state.screen === "film" &&
      !isTyping(event)
    )
      add();
  });
  watch(["keyframes"], () => {
    clearProblems(element);
    save.disabled = state.keyframes.length < 2;
    // The cards are made anew, which must not cost a keyboard its place.
    const focused = strip.contains(document.activeElement) ? document.activeElement?.ariaLabel : null;
    const advice = ["Fly to where the film starts, and add a keyframe.", "Fly on, and add another."][
      state.keyframes.length
    ];
    fill(strip, ...state.keyframes.map(card), advice && hint(advice));
    const controls = /** @type {HTMLElement[]} */ ([...strip.querySelectorAll("button, input")]);
    if (focused) controls.find((control) => control.ariaLabel === focused)?.focus();
  });
  return element;
}

/** @param {Keyframe} keyframe @param {number} index */
function card({ pose, seconds }, index) {
  const name = `keyframe ${index + 1}`;
  const known = pictures.get(pose);
  const isRepeated = state.keyframes.findIndex((other) => other.pose === pose) < index;
  const picture = known && !isRepeated ? known : thumbnail(() => ({ ...view(pose), size: "192x108" }));
  if (!known) pictures.set(pose, picture);
  const earlier = iconButton("back", `Move ${name} earlier`, () => moveKeyframe(index, index - 1));
  const later = iconButton("forward", `Move ${name} later`, () => moveKeyframe(index, index + 1));
  earlier.disabled = index === 0;
  later.disabled = index === state.keyframes.length - 1;
  const remove = iconButton("close", `Remove ${name}`, () => removeKeyframe(index));
  return h(
    "div",
    { className: "group" },
    index > 0 && leg(index, seconds),
    h(
      "div",
      { className: "keyframe" },
      h(
        "button",
        { ariaLabel: `Go to ${name}`, onclick: () => set({ pose }) },
        picture,
        h("b", {}, `${index + 1}`),
      ),
      h("div", {}, earlier, remove, later),
    ),
  );
}

/** @param {number} index @param {number} seconds */
function leg(index, seconds) {
  const { least, most } = LEG_SECONDS;
  const input = h("input", { type: "number", min: "0", step: "0.5", value: `${seconds}` });
  input.ariaLabel = `Seconds to keyframe ${index + 1}`;
  input.onchange = () => {
    const typed = Number.isNaN(input.valueAsNumber) ? seconds : clamp(input.valueAsNumber, least, most);
    // Once the focus has moved on, if that is what ended the typing.
    setTimeout(() => changeKeyframe(index, { seconds: typed }));
  };
  return h("div", { className: "leg" }, input, h("small", {}, "seconds"));
}
