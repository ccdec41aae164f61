// Puts maps into a world: a dry run shows what would change, and only a confirmation changes it.

import { call, callForPixels, latestOnly, Problem } from "../core/server.js";
import { WALL_KEYS, wallShot } from "../core/shots.js";
import { state, watch } from "../core/state.js";
import { button, field, hint, menu, more, textField, toggle, when } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, paint } from "../ui/dom.js";
import { clearProblems, errorSlot, showProblem } from "../ui/notices.js";
import { wallSize } from "../ui/wall.js";
import { counted, sentence } from "../ui/words.js";
import { showGameCommands } from "./game-commands.js";
import { defaultName, installation } from "./offers.js";
import { dismiss, follow, showProgress, start } from "./tasks.js";
import { track } from "./tray.js";
import { showTrial } from "./trial.js";
import { worldPicker } from "./world-picker.js";

/** @import { Shot, Task } from "../core/types.js" */

const TYPING_MS = 350;

/** Each choice of `every`, with how often that is in a day. @type {Record<string, [string, number]>} */
const ROUNDS = {
  "": ["No", 0],
  "1m": ["Every minute", 1440],
  "10m": ["Every 10 minutes", 144],
  "1h": ["Every hour", 24],
};

/** The pixels of a map, which a server keeps until it restarts. */
const MAP_MEGABYTES = 16 / 1024;

const size = wallSize();

const liveControls = [
  toggle("live", "The world is open"),
  when(
    ["live"],
    () => state.live,
    menu(
      "every",
      "Keep it up to date",
      Object.fromEntries(Object.entries(ROUNDS).map(([every, [label]]) => [every, label])),
    ),
    more("Another server address", textField("rcon", "RCON address", "As in server.properties")),
  ),
];

/** Belongs to the dialog that is open. */
let changed = () => {};
watch([...WALL_KEYS, "live", "rcon", "every"], () => changed());

export async function showInstall() {
  // Fails here, beside the timeline, if there is no film yet.
  installation({});
  const preview = h("canvas", { className: "wall", role: "img", ariaLabel: "The maps" });
  const name = h("input", { type: "text", spellcheck: false });
  const changes = h("div", { className: "changes", role: "status" });
  const confirm = button("Put in world", install, { kind: "primary" });
  const onWall = button("Try it on a wall", () => state.into && showTrial(state.into));
  const nextSignal = latestOnly();
  /** What was tried, and so what a confirmation is for. @type {Shot | null} */
  let tried = null;
  let isNamed = false;
  let typing = 0;

  /** @returns {AbortSignal} */
  function forgetTrial() {
    clearTimeout(typing);
    tried = null;
    confirm.disabled = true;
    return nextSignal();
  }

  async function tryOut() {
    const signal = forgetTrial();
    clearProblems(dialog);
    const bar = h("progress", { ariaLabel: "Working out what would change" });
    fill(changes, state.into ? bar : hint("Choose a world to see what would change."));
    onWall.disabled = !state.into;
    drawPreview(preview, signal);
    if (!state.into) return;
    try {
      /** @type {{pictures: {name: string}[]}} */
      const { pictures } = await call("album", { path: state.into.path }, signal);
      const taken = pictures.map((picture) => picture.name.toLowerCase());
      if (!isNamed) name.value = freeName(taken);
      const shot = installation({ into: state.into.path, name: name.value });
      const trial = await dryRun(shot, bar, signal);
      fill(changes, ...describe(trial, taken.includes(trial.result.name.toLowerCase())));
      tried = shot;
      confirm.disabled = false;
    } catch (error) {
      if (!signal.aborted) fill(changes);
      showProblem(error, "into");
    }
  }

  async function install() {
    if (!tried) return;
    confirm.disabled = true;
    clearProblems(dialog);
    const [shot, every] = [tried, state.live && state.every];
    const running = track(
      await start(shot, { kind: "install", title: `${name.value}, into ${state.into?.name}` }),
    );
    // A film takes long, and the tray has its progress.
    if (shot.command === "animate") dialog.close();
    const task = await running;
    if (task?.result) {
      dialog.close();
      showGameCommands(task.result);
      const title = `${task.result.name}, kept up to date`;
      if (every)
        await track(
          await start({ ...shot, settings: { ...shot.settings, every } }, { kind: "webcam", title }),
        );
    } else if (task?.problem && dialog.open) {
      confirm.disabled = false;
      showProblem(new Problem(task.problem), "into");
    }
  }

  function tryOutSoon() {
    forgetTrial();
    typing = setTimeout(tryOut, TYPING_MS);
  }

  name.oninput = () => {
    isNamed = true;
    tryOutSoon();
  };
  changed = tryOutSoon;
  const form = h(
    "div",
    { className: "stack" },
    worldPicker(tryOut),
    field("name", "Name", name),
    size,
    ...liveControls,
    changes,
    errorSlot("dialog"),
  );
  const dialog = openDialog(
    "Put in world",
    h("div", { className: "install" }, preview, form),
    h(
      "footer",
      {},
      onWall,
      button("Cancel", () => dialog.close()),
      confirm,
    ),
  );
  dialog.classList.add("wide");
  dialog.addEventListener("close", () => {
    changed = () => {};
    forgetTrial();
  });
  name.value = freeName([]);
  await tryOut();
}

/** @param {HTMLCanvasElement} canvas @param {AbortSignal} signal */
async function drawPreview(canvas, signal) {
  const shot = wallShot({ "game-version": state.into?.version ?? null });
  // The dry run tells what is wrong, if anything is.
  const packet = await callForPixels("picture", shot, signal).catch(() => null);
  if (packet) paint(canvas, packet.head.size, packet.body);
}

/** @param {Shot} shot @param {HTMLProgressElement} bar @param {AbortSignal} signal */
async function dryRun(shot, bar, signal) {
  const started = await start(
    { ...shot, settings: { ...shot.settings, "dry-run": true } },
    { kind: "trial", title: "" },
  );
  const task = await follow(started, (task) => (signal.aborted ? dismiss(task) : showProgress(bar, task)));
  await dismiss(started);
  signal.throwIfAborted();
  if (!task?.result) throw new Problem(task?.problem ?? { kind: "cancelled", message: "" });
  return task;
}

/** So that nothing is replaced unless the user names it. @param {string[]} taken In lower case. */
function freeName(taken) {
  const base = defaultName();
  let name = base;
  for (let number = 2; taken.includes(name.toLowerCase()); number++) name = `${base} ${number}`;
  return name;
}

/** @param {Task} trial @param {boolean} replaces */
function describe({ result, report }, replaces) {
  const maps = new Set(result.maps.map((/** @type {{id: number}} */ map) => map.id)).size;
  const megabytes = state.live ? Math.ceil((ROUNDS[state.every]?.[1] ?? 0) * maps * MAP_MEGABYTES) : 0;
  const lines = [
    result.new_ids > 0 && `Adds ${counted(result.new_ids, "new map")}.`,
    replaces &&
      (result.new_ids === maps
        ? `Replaces “${result.name}” of your album.`
        : `Replaces “${result.name}” of your album, wherever its ${counted(maps - result.new_ids, "map")} may hang.`),
    state.live && "Needs no restart. A server with RCON is told; otherwise you get a command to type.",
    megabytes > 0 &&
      `Takes it again while the studio runs. That can cost the server ${megabytes} MB of memory a day, until it restarts.`,
    result.functions && "Adds commands that hang it, in the “blockcam” data pack.",
    "Changes no block and no other map. The album can undo it.",
  ];
  const isBuild = state.screen === "art" && state.artKind === "build";
  return [
    h("h3", {}, "What will change"),
    h("ul", {}, ...lines.map((line) => line && h("li", {}, line))),
    ...report.warnings.map((text) => h("p", { className: "caution" }, sentence(text))),
    isBuild && hint("These are ready-made map items. For the blocks, download a schematic."),
    state.source?.path === state.into?.path &&
      !state.source?.isLasting &&
      hint("This world is a copy that goes when the studio stops."),
  ];
}
