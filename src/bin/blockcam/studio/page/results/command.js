// The command that does what the screen does, and the same as a shot file.

import { call, latestOnly, Problem } from "../core/server.js";
import { access } from "../core/shots.js";
import { state } from "../core/state.js";
import { button, copyButton, field, hint, optionsOf } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { download, fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { clearProblems, errorSlot } from "../ui/notices.js";
import { fileName } from "../ui/words.js";
import { defaultName, downloads, installation } from "./offers.js";

/**
 * @typedef {object} Command
 * @property {Record<string, string>} commands For each shell.
 * @property {string} shell This system's usual one.
 * @property {string} [shotFile]
 * @property {string[]} [uploads]
 * @property {boolean} isTemporary
 */

const SHELLS = { powershell: "PowerShell", cmd: "Command Prompt", bash: "bash or zsh" };

/** The route and the request of each thing that the screen can do. @returns {Record<string, [string, unknown]>} */
function actions() {
  const path = state.into?.path;
  if (state.screen === "album") {
    if (!path) throw Problem.saying("Choose a world first", "into");
    const verbs = { "List the album": "list", Undo: "undo", Redo: "redo" };
    return Object.fromEntries(
      Object.entries(verbs).map(([label, verb]) => [label, ["album/command", { path, verb, ...access() }]]),
    );
  }
  /** @type {import("../core/types.js").Settings} */
  const webcam = state.live && state.every ? { every: state.every, name: defaultName() } : {};
  const offers = [
    ...downloads(),
    ...(path
      ? [{ label: `Maps in ${state.into?.name}`, shot: installation({ into: path, ...webcam }) }]
      : []),
  ];
  return Object.fromEntries(offers.map(({ label, shot }) => [label, ["command", shot]]));
}

export async function showCommand() {
  const all = actions();
  const action = h(
    "select",
    { onchange: load },
    ...Object.keys(all).map((label) => h("option", { value: label }, label)),
  );
  const shell = h("select", { onchange: show }, ...optionsOf(SHELLS));
  const text = h("code", { className: "command", tabIndex: 0, role: "region", ariaLabel: "Command" });
  const notes = h("div", { className: "stack tight" });
  const save = button("Save shot file", () => download("shots.toml", new Blob([command?.shotFile ?? ""])), {
    icon: "download",
  });
  const copier = copyButton("Copy command", () => text.textContent ?? "");
  const nextSignal = latestOnly();
  /** @type {Command | null} */
  let command = null;
  copier.classList.add("primary");

  async function load() {
    const [route, request] = all[action.value] ?? ["", null];
    clearProblems(dialog);
    save.hidden = copier.hidden = true;
    fill(text);
    /** @type {Command} */
    const latest = await call(route, request, nextSignal());
    if (!command) shell.value = latest.shell;
    command = latest;
    show();
  }

  function show() {
    if (!command) return;
    const { commands, uploads = [], isTemporary, shotFile } = command;
    text.textContent = commands[shell.value] ?? "";
    copier.hidden = false;
    save.hidden = !shotFile;
    const links = uploads.map((path) =>
      h(
        "a",
        { href: `api/uploaded?${new URLSearchParams({ path })}`, download: fileName(path) },
        icon("download"),
        fileName(path),
      ),
    );
    fill(
      notes,
      links.length > 0 && hint("Run it, or keep the shot file, in a folder that has:"),
      h("div", { className: "files" }, ...links),
      isTemporary && hint("The sample world is at that path only while the studio runs."),
      shotFile && hint("A shot file does the same with: blockcam batch shots.toml"),
    );
  }

  const dialog = openDialog(
    "The same from a terminal",
    h("div", { className: "columns" }, field("", "What", action), field("", "Shell", shell)),
    text,
    errorSlot("dialog"),
    notes,
    h("footer", {}, save, copier),
  );
  dialog.classList.add("wide");
  await load();
}
