// What lies behind a picture: a world's sky, or an image's transparent parts.

import { set, state, watch } from "../core/state.js";
import { field, optionsOf } from "./controls.js";
import { h } from "./dom.js";

/** @param {Record<string, string>} choices The labels of what is no colour. "" is the default. */
export function backgroundField(choices) {
  const color = h("input", { type: "color", value: "#ffffff", ariaLabel: "Background colour" });
  const select = h("select", {}, ...optionsOf({ ...choices, color: "A colour" }));
  const choose = () => set({ background: select.value === "color" ? color.value.slice(1) : select.value });
  select.onchange = color.oninput = choose;
  watch(["background"], () => {
    const isColor = /^[\da-f]{6}$/.test(state.background);
    select.value = isColor ? "color" : state.background in choices ? state.background : "";
    color.hidden = !isColor;
    if (isColor) color.value = `#${state.background}`;
  });
  return h("div", { className: "line picker" }, field("background", "Background", select), color);
}
