// Browses this computer's folders. The browser's own dialog would only give copies of files.

import { call } from "../core/server.js";
import { keep, recall } from "../core/storage.js";
import { button, hint, iconButton } from "./controls.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { clearProblems, errorSlot } from "./notices.js";

/** @typedef {{name: string, path: string, kind: "world" | "folder" | "file"}} Entry */

const ICONS = /** @type {const} */ ({ world: "cube", folder: "folder", file: "file" });

/**
 * @param {string} title
 * @param {RegExp | null} files The names of the files that may be chosen.
 * @param {(path: string) => Promise<unknown>} use If it fails, the dialog stays and says why.
 */
export function browse(title, files, use) {
  const address = h("input", { type: "text", ariaLabel: "Folder", spellcheck: false });
  const shortcuts = h("div", { className: "shortcuts" });
  const list = h("div", { className: "entries" });
  const up = iconButton("up", "Up one folder", () => enter(parent));
  let folder = "";
  let parent = "";

  /** @param {string} path */
  async function choose(path) {
    clearProblems(dialog);
    await use(await call("choose", { path }));
    dialog.close();
  }

  /** @param {Entry} entry @param {(path: string) => unknown} act */
  function row({ name, path, kind }, act) {
    return h(
      "button",
      { className: `row ${kind}`, onclick: () => act(path) },
      icon(ICONS[kind]),
      h("span", {}, name),
    );
  }

  /** @param {string} path */
  async function enter(path) {
    clearProblems(dialog);
    const listing = await call("folder", { path });
    if (listing.file) return choose(listing.file);
    folder = address.value = listing.folder.path;
    parent = listing.parent;
    up.disabled = !parent;
    keep("folder", folder);
    /** @type {Entry[]} */
    const entries = listing.entries.filter(
      (/** @type {Entry} */ it) => it.kind !== "file" || files?.test(it.name),
    );
    const hadFocus = list.contains(document.activeElement);
    fill(shortcuts, ...listing.shortcuts.map((/** @type {Entry} */ entry) => row(entry, enter)));
    fill(
      list,
      ...entries.map((entry) => row(entry, entry.kind === "folder" ? enter : choose)),
      entries.length === 0 && hint("There is nothing to open in this folder."),
      listing.more > 0 && hint(`${listing.more} more are not shown. Type a path to reach them.`),
    );
    if (hadFocus) list.querySelector("button")?.focus();
  }

  // Windows puts quotes around a path that is copied.
  const typed = () => address.value.trim().replace(/^"(.*)"$/, "$1");
  address.onkeydown = (event) => {
    if (event.key === "Enter") enter(typed());
  };
  const dialog = openDialog(
    title,
    h("div", { className: "line" }, address, up),
    errorSlot("dialog"),
    h("div", { className: "browser" }, shortcuts, list),
    h(
      "footer",
      {},
      button("Choose this folder", () => choose(typed() || folder), { kind: "primary" }),
    ),
  );
  dialog.classList.add("wide");
  enter(recall("folder") ?? "").catch(() => enter(""));
}
