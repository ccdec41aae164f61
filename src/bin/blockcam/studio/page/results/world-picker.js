// Chooses the world that maps go into, and whose album is shown.

import { call, Problem } from "../core/server.js";
import { set, state } from "../core/state.js";
import { browse } from "../ui/browser.js";
import { button, field, optionsOf } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { worldDetail } from "../ui/words.js";

/** @import { Source, World } from "../core/types.js" */

/** @param {() => unknown} changed Hears of each choice. */
export function worldPicker(changed) {
  const select = h("select");
  /** @type {World[]} */
  let worlds = [];

  /** @param {World | null} into */
  function choose(into) {
    set({ into });
    show();
    changed();
  }

  function show() {
    const own = state.source?.takesMaps ? [state.source] : [];
    worlds = [...own, ...worlds, ...(state.into ? [state.into] : [])];
    const names = Object.fromEntries(
      worlds.map((world) => [world.path, `${world.name} (${worldDetail(world)})`]),
    );
    fill(select, !state.into && h("option", { value: "" }, "Choose a world…"), ...optionsOf(names));
    select.value = state.into?.path ?? "";
  }

  /** @param {string} path */
  async function useFolder(path) {
    /** @type {Source} */
    const source = await call("source", { path });
    if (!source.takesMaps)
      throw Problem.saying("Maps can only go into a world’s own folder, not into a backup or a file");
    choose(source);
  }

  select.onchange = () => choose(worlds.find(({ path }) => path === select.value) ?? null);
  show();
  call("worlds").then((found) => {
    worlds = found;
    show();
  });
  const other = button("Other…", () => browse("Choose a world", null, useFolder));
  return h("div", { className: "line picker" }, field("into", "World", select), other);
}
