// A card for each long job: its progress while it runs, and then its result.

import { Problem } from "../core/server.js";
import { button, hint, iconButton } from "../ui/controls.js";
import { download, fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { showProblem, wording } from "../ui/notices.js";
import { counted, fileName, sentence } from "../ui/words.js";
import { showGameCommands } from "./game-commands.js";
import { allTasks, cancel, dismiss, follow, showProgress, start } from "./tasks.js";

/** @import { Shot, Task } from "../core/types.js" */

/** Older results make room for new ones. */
const MAX_FINISHED = 3;

/** A result that needs no reading gets out of the picture's way. */
const SHOWN_MS = 12_000;

const element = h("section", { className: "tray", ariaLabel: "Jobs" });

/** Takes up the jobs of before a reload. */
export function tray() {
  allTasks().then((tasks) =>
    tasks.map((task) => (task.label.kind === "trial" ? dismiss(task) : track(task))),
  );
  return element;
}

/** Makes files, and has the browser save them. @param {Shot} shot @param {string} title */
export async function makeFiles(shot, title) {
  const task = await track(await start(shot, { kind: "download", title }));
  const files = task?.result?.files ?? [];
  // A browser stops a page that starts many downloads, so those are left to their links.
  if (task && files.length === 1) download(fileName(files[0]), address(task, files[0]));
  if (task?.problem?.setting) showProblem(new Problem(task.problem));
}

/** Shows a job until it is dismissed, and waits for its end. @param {Task} started */
export async function track(started) {
  const title = h("strong", {}, started.label.title);
  const bar = h("progress", { ariaLabel: started.label.title });
  const isWebcam = started.label.kind === "webcam";
  const news = h("div", { className: "stack tight" });
  const card = h(
    "div",
    { className: "job float" },
    h(
      "div",
      { className: "line" },
      title,
      button(isWebcam ? "Stop" : "Cancel", () => cancel(started)),
    ),
    isWebcam ? news : bar,
  );
  element.append(card);
  const task = await follow(started, (task) => {
    if (!isWebcam) return showProgress(bar, task);
    fill(news, hint(`Taken ${counted(task.report.rounds, "time")} so far.`), ...cautions(task));
  });
  const close = () => {
    card.remove();
    return dismiss(started);
  };
  if (!task || task.problem?.kind === "cancelled") {
    await close();
    return task;
  }
  const closer = iconButton("close", `Dismiss ${task.label.title}`, close);
  closer.classList.add("dismiss");
  fill(card, h("div", { className: "line" }, title, closer), ...outcome(task));
  const finished = /** @type {HTMLElement[]} */ ([...element.querySelectorAll(".dismiss")]);
  for (const older of finished.filter((other) => other !== closer).slice(0, 1 - MAX_FINISHED)) older.click();
  const isPlain = task.result && task.report.warnings.length === 0 && (task.result.files?.length ?? 0) <= 1;
  if (isPlain) setTimeout(() => card.classList.add("spent"), SHOWN_MS);
  return task;
}

/** @param {Task} task */
function outcome(task) {
  const { result, problem } = task;
  if (problem) return [h("p", { className: "caution", role: "alert" }, wording(problem))];
  const warnings = cautions(task);
  if (task.label.kind === "install")
    return [button("How to get it", () => showGameCommands(result)), ...warnings];
  const links = result.files.map((/** @type {string} */ path) =>
    h("a", { href: address(task, path), download: fileName(path) }, icon("download"), fileName(path)),
  );
  return [h("div", { className: "files" }, ...links), ...warnings];
}

/** @param {Task} task */
const cautions = ({ report }) =>
  report.warnings.slice(0, 3).map((text) => h("p", { className: "caution" }, sentence(text)));

/** @param {Task} task @param {string} path */
const address = (task, path) => `api/tasks/${task.id}/files/${encodeURIComponent(fileName(path))}`;
