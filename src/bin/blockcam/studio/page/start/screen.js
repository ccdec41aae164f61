// The first screen: the launcher's worlds, what was opened lately, and the ways to open anything else.

import { call } from "../core/server.js";
import { set, state, watch } from "../core/state.js";
import { browse } from "../ui/browser.js";
import { button, when } from "../ui/controls.js";
import { fill, h, pickFile } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { thumbnail } from "../ui/thumbnail.js";
import { worldDetail } from "../ui/words.js";
import { openFile } from "./drops.js";
import { openSource, recentSources } from "./opening.js";

/** @import { Settings, World } from "../core/types.js" */

const SOURCE_FILES = /\.(png|jpe?g|webp|gif|bmp|svg|litematic|schem|nbt|dat|zip|tar|gz|tgz|zst|xz|bz2)$/i;

const WORLD_CARD = { look: "game", size: "400x225", distance: 128 };
const PICTURE_CARD = { size: "400x225", colors: "full" };

export function startScreen() {
  const lists = h("div", { className: "lists" });
  const screen = h(
    "main",
    { className: "page start" },
    h(
      "header",
      {},
      h("img", { src: "logo.svg", alt: "" }),
      h(
        "div",
        {},
        h("h1", {}, "blockcam studio"),
        h("p", {}, "Photograph your worlds. Turn any picture into map art."),
      ),
      when(["source"], () => state.source !== null, button("Back to your work", resume, { icon: "back" })),
      button("Quit", () => call("quit"), { icon: "power", kind: "quiet" }),
    ),
    h(
      "div",
      { className: "ways" },
      way("image", "Make map art", "Drop a picture here, paste one, or click to choose", async () =>
        openFile(await pickFile("image/*,.svg,.litematic,.schem,.schematic,.nbt,.dat")),
      ),
      way("folder", "Browse", "A world, a server, a backup or a schematic, anywhere on this computer", () =>
        browse("Open a world or a file", SOURCE_FILES, openSource),
      ),
    ),
    lists,
  );
  watch(["screen"], () => {
    screen.hidden = state.screen !== "start";
    if (!screen.hidden) list(lists);
  });
  const waiting = h(
    "p",
    { className: "opening", role: "status" },
    h("img", { src: "logo.svg", alt: "" }),
    "Opening…",
  );
  return h(
    "div",
    { className: "group" },
    screen,
    when(["screen"], () => state.screen === "opening", waiting),
  );
}

function resume() {
  set({ screen: state.source?.kind === "picture" ? "art" : "camera" });
}

/** @param {import("../ui/icons.js").IconName} name @param {string} title @param {string} text @param {() => unknown} act */
function way(name, title, text, act) {
  const words = h("span", {}, h("strong", {}, title), h("small", {}, text));
  return h("button", { className: "way", onclick: act }, icon(name), words);
}

/** @param {HTMLElement} lists */
async function list(lists) {
  /** @type {World[]} */
  const worlds = await call("worlds");
  const recent = recentSources().filter(({ path }) => !worlds.some((world) => world.path === path));
  const recentCards = recent.map(({ name, path, kind, version }) =>
    card(
      name,
      [kind === "save" ? worldDetail({ name, path, version }) : kind],
      () => call("choose", { path }),
      kind === "picture" ? PICTURE_CARD : WORLD_CARD,
    ),
  );
  const worldCards = worlds.map((world) =>
    card(world.name, [worldDetail(world), lastPlayed(world)], async () => world.path, WORLD_CARD),
  );
  const sample = card(
    "Sample world",
    ["A cottage by a pond, to try things in"],
    () => call("sample"),
    WORLD_CARD,
  );
  fill(
    lists,
    h(
      "h2",
      {},
      worlds.length > 0 ? "Your worlds" : "No Minecraft worlds were found, but there is one to try",
    ),
    h("div", { className: "cards" }, ...worldCards, sample),
    recent.length > 0 && h("h2", {}, "Opened lately"),
    h("div", { className: "cards" }, ...recentCards),
  );
}

/** @param {string} name @param {string[]} details @param {() => Promise<string>} path @param {Settings} picture */
function card(name, details, path, picture) {
  return h(
    "button",
    { className: "card", onclick: async () => openSource(await path()) },
    thumbnail(async () => ({ source: await path(), ...picture })),
    h("strong", {}, name),
    ...details.map((detail) => h("small", {}, detail)),
  );
}

/** @param {World} world */
function lastPlayed({ played }) {
  if (!played) return "";
  const date = new Date(played * 1000);
  const days = Math.round(
    (new Date(date).setHours(0, 0, 0, 0) - new Date().setHours(0, 0, 0, 0)) / 86_400_000,
  );
  if (days < -30) return `played ${date.toLocaleDateString("en", { dateStyle: "medium" })}`;
  return `played ${new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(days, "day")}`;
}
