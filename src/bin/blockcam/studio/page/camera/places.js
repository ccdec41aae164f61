// Places to go with one click: scout's views, the players, the recorded takes, or a pasted F3+C line.

import { teleport } from "../core/pose.js";
import { view } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { button, copy, field, hint } from "../ui/controls.js";
import { fill, h, isTyping } from "../ui/dom.js";
import { clearProblems, showProblem } from "../ui/notices.js";
import { thumbnail } from "../ui/thumbnail.js";
import { goTo } from "./travel.js";
import { isFlying } from "./viewfinder.js";

/** @import { Pose } from "../core/types.js" */

/** A server may remember thousands. */
const MAX_LISTED = 100;

export function places() {
  const views = h("div", { className: "views" });
  const people = h("div", { className: "stack tight" });
  watch(["atlas", "source"], () => fill(views, ...viewCards()));
  watch(["source"], () => fill(people, ...players(), ...takes()));
  return [views, people, pastedLine()];
}

function viewCards() {
  const { atlas, pose: here, source } = state;
  if (source?.kind !== "save") return [];
  if (!atlas || !here) return [hint("Looking for the best views…")];
  return atlas.views.map(({ name, reason, pose: stance }) => {
    const pose = { ...stance, dimension: here.dimension };
    const picture = thumbnail(() => ({ ...view(pose), size: "256x144" }));
    return h(
      "button",
      { className: "card", title: reason, onclick: () => set({ pose }) },
      picture,
      h("small", {}, name),
    );
  });
}

/** @param {string} title @param {{name: string, detail: string, pose: Pose}[]} entries */
function list(title, entries) {
  const rows = entries
    .slice(0, MAX_LISTED)
    .map(({ name, detail, pose }) =>
      h(
        "button",
        { className: "row", onclick: () => set({ pose }) },
        h("span", {}, name),
        h("small", {}, detail),
      ),
    );
  return rows.length > 0 ? [h("h3", {}, title), ...rows] : [];
}

function players() {
  const entries = (state.source?.players ?? []).map(({ name, pose }) => {
    return { name: name ?? "Player", detail: pose.pos.map(Math.floor).join(" "), pose };
  });
  return list("Players", entries);
}

function takes() {
  const entries = (state.source?.takes ?? []).map(({ name, seconds, pose }) => {
    return { name, detail: seconds === null ? "view" : `start of a ${seconds.toFixed(1)} s flight`, pose };
  });
  return list("Recorded takes", entries);
}

function pastedLine() {
  const input = h("input", {
    type: "text",
    placeholder: "Press F3+C in the game, paste here",
    spellcheck: false,
  });
  const element = h(
    "div",
    { className: "stack tight" },
    field("tp", "F3+C line", input),
    button("Copy this view as one", () => state.pose && copy(teleport(state.pose), "The F3+C line was"), {
      icon: "copy",
    }),
  );
  /** @param {string} tp */
  function go(tp) {
    clearProblems(element);
    // A line without a dimension stays in this one.
    const dimension = /\bin\s/.test(tp) ? null : (state.pose?.dimension ?? null);
    if (tp.trim()) goTo({ tp, dimension }).catch((error) => showProblem(error, "tp"));
  }
  input.onchange = () => go(input.value);
  input.oninput = (event) =>
    event instanceof InputEvent && event.inputType === "insertFromPaste" && go(input.value);
  addEventListener("paste", (event) => {
    if (isFlying() && !isTyping(event)) go(event.clipboardData?.getData("text") ?? "");
  });
  return element;
}
