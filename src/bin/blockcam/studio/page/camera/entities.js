// Which entities and players are drawn.

import { resolve } from "../core/aiming.js";
import { isClassic, view } from "../core/shots.js";
import { set, state, watch } from "../core/state.js";
import { browse } from "../ui/browser.js";
import { button, field, iconButton, toggle, when } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { errorSlot } from "../ui/notices.js";
import { fileName } from "../ui/words.js";

export function entityControls() {
  return when(
    ["look", "source"],
    () => !isClassic() && state.source?.kind === "save",
    toggle("entities", "Mobs, frames and stands"),
    when(["entities"], () => state.entities, hidden(), toggle("players", "Players")),
    when(["entities", "players"], () => state.entities && state.players, skins()),
  );
}

function hidden() {
  const input = h("input", { type: "text", placeholder: "@e[type=cow]", spellcheck: false });
  input.onchange = () => set({ hide: input.value.split(/\s+(?=@[a-z])/).filter((text) => text.trim()) });
  watch(["hide"], () => {
    input.value = state.hide.join(" ");
  });
  return field("hide", "Leave out", input);
}

function skins() {
  const list = h("div", { className: "stack tight" });
  watch(["skin"], () => {
    const rows = state.skin.map((path) => {
      const remove = () => set({ skin: state.skin.filter((other) => other !== path) });
      const name = fileName(path);
      return h(
        "div",
        { className: "line" },
        h("span", {}, name),
        iconButton("close", `Remove ${name}`, remove),
      );
    });
    fill(list, ...rows);
  });
  /** @param {string} path */
  async function choose(path) {
    // A picture that is no skin is refused here, and not at each frame.
    await resolve({ ...view(), skin: [path] });
    set({ skin: [path] });
  }
  return h(
    "div",
    { className: "stack tight" },
    list,
    button("Choose a skin", () => browse("Choose a skin", /\.png$/i, choose)),
    errorSlot("skin"),
  );
}
