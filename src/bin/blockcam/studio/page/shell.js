// The bar over every screen but the first: the way home, the screens, and the results.

import { set, state, watch } from "./core/state.js";
import { showCommand } from "./results/command.js";
import { showDownloads } from "./results/downloads.js";
import { showInstall } from "./results/install.js";
import { button, when } from "./ui/controls.js";
import { h } from "./ui/dom.js";

/** @import { Screen } from "./core/types.js" */

export function topBar() {
  const name = h("span", { className: "name" });
  watch(["source"], () => {
    name.textContent = state.source?.name ?? "";
  });
  const home = h(
    "button",
    { className: "home float", title: "Open something else", onclick: () => set({ screen: "start" }) },
    h("img", { src: "logo.svg", alt: "Start screen" }),
    name,
  );
  const isWorld = () => state.source?.kind !== "picture";
  const tabs = h(
    "nav",
    { className: "tabs float", ariaLabel: "Screens" },
    when(["source"], isWorld, tab("camera", "Camera")),
    tab("art", "Map art"),
    when(["source"], isWorld, tab("film", "Film")),
    tab("album", "Album"),
  );
  const results = h(
    "div",
    { className: "results float" },
    button("Command", showCommand, { icon: "terminal", kind: "quiet" }),
    when(
      ["screen"],
      () => state.screen !== "album",
      button("Put in world", showInstall, { icon: "frame", kind: "quiet" }),
      button("Download", showDownloads, { icon: "download", kind: "primary" }),
    ),
  );
  const bar = h("header", { className: "top-bar" }, home, tabs, results);
  return when(["screen"], () => state.screen !== "start" && state.screen !== "opening", bar);
}

/** @param {Screen} screen @param {string} label */
function tab(screen, label) {
  const element = h("button", { onclick: () => set({ screen }) }, label);
  watch(["screen"], () => {
    element.ariaCurrent = state.screen === screen ? "page" : null;
  });
  return element;
}
