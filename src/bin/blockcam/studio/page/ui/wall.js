// The size of a wall of maps, which the camera and map art share.

import { isPicture } from "../core/shots.js";
import { state } from "../core/state.js";
import { numberField, toggle, when } from "./controls.js";
import { h } from "./dom.js";

const LIMITS = { min: 1, max: 32, setting: "maps" };

export function wallSize() {
  const hasRows = () => !(isPicture() && state.keepsShape);
  return h(
    "div",
    { className: "stack" },
    h(
      "div",
      { className: "columns" },
      numberField("across", "Maps across", LIMITS),
      when(["source", "keepsShape"], hasRows, numberField("down", "Maps down", LIMITS)),
    ),
    when(["source"], isPicture, toggle("keepsShape", "Follow the picture’s shape")),
  );
}
