// The viewfinder with all that floats over it. The film screen is the same, with a timeline.

import { teleport } from "../core/pose.js";
import { hasLens } from "../core/shots.js";
import { state, watch } from "../core/state.js";
import { copy, when } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loadAtlas } from "./atlas.js";
import { flyByKeys } from "./flying.js";
import { focusByKey } from "./focusing.js";
import { overview } from "./overview.js";
import { steerByPointer } from "./steering.js";
import { tools } from "./tools.js";
import { isFlying, viewfinder } from "./viewfinder.js";

const LENS_KEYS = /** @type {const} */ (["look", "projection"]);

/** @param {HTMLElement} timeline */
export function cameraScreen(timeline) {
  const screen = h("main", { className: "camera" });
  watch(["screen"], () => {
    screen.hidden = !isFlying();
  });
  const finder = viewfinder(loadAtlas);
  screen.append(
    finder.element,
    tools(),
    when(["source"], () => state.source?.kind === "save", overview()),
    when(["screen"], () => state.screen === "camera", h("div", { className: "status" }, help(), position())),
    when(["screen"], () => state.screen === "film", timeline),
  );
  flyByKeys();
  focusByKey();
  steerByPointer(finder);
  return screen;
}

function help() {
  /** @param {string} keys @param {Node | string} effect */
  const tip = (keys, effect) => h("span", {}, h("kbd", {}, keys), effect);
  const speed = h("span");
  watch(["speed"], () => {
    speed.textContent = `speed ${Number(state.speed.toPrecision(2))}`;
  });
  return h(
    "p",
    { className: "help" },
    tip("WASD", "fly"),
    tip("Space", "up"),
    tip("Shift", "down"),
    tip("Wheel", speed),
    h(
      "span",
      { className: "unlocked" },
      when(LENS_KEYS, () => !hasLens(), tip("Click", "look")),
      when(LENS_KEYS, hasLens, tip("Click or F", "focus"), tip("Right-drag", "look")),
      tip("Drag", "orbit"),
      tip("Double-click", "go there"),
    ),
    h("span", { className: "locked" }, tip("Esc", "free the mouse")),
  );
}

function position() {
  const numbers = h("span");
  watch(["pose"], () => {
    const text = state.pose?.pos.map(Math.floor).join("  ") ?? "";
    if (numbers.textContent !== text) numbers.textContent = text;
  });
  const onclick = () => state.pose && copy(teleport(state.pose), "The F3+C line was");
  return h(
    "button",
    { className: "position", title: "Copy as an F3+C line", onclick },
    numbers,
    icon("copy"),
  );
}
