// Films a folder of backups in place of the world that is open.

import { call, Problem } from "../core/server.js";
import { set, state, watch } from "../core/state.js";
import { browse } from "../ui/browser.js";
import { button, hint, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { fileName } from "../ui/words.js";

export function timelapseControl() {
  const element = h("div", { className: "line" });
  /** @param {string} path */
  async function use(path) {
    /** @type {number} */
    const count = await call("backups", { path });
    if (count < 2) throw Problem.saying("Choose a folder that holds two backups of this world or more");
    set({ backups: { path, count } });
  }
  watch(["backups"], () => {
    const { backups } = state;
    const choose = () => browse("Choose a folder of backups", null, use);
    if (!backups) return fill(element, button("Timelapse of backups…", choose));
    fill(
      element,
      hint(`The film shows the ${backups.count} backups in “${fileName(backups.path)}”, from the oldest on.`),
      iconButton("close", "Film only this world", () => set({ backups: null })),
    );
  });
  return element;
}
