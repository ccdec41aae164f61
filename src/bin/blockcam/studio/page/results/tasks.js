// Jobs that run on the server, which keeps them through a reload.

import { call } from "../core/server.js";

/** @import { Shot, Task } from "../core/types.js" */

const POLL_MS = 150;

/** @param {Task} task */
export const isRunning = (task) => !task.result && !task.problem;

/** @param {Shot} shot @param {Task["label"]} label @returns {Promise<Task>} */
export const start = (shot, label) => call("tasks/start", { shot, label });

/** @returns {Promise<Task[]>} */
export const allTasks = () => call("tasks");

/** @param {Task} task */
export const cancel = (task) => call(`tasks/${task.id}/cancel`);

/** Cancels it too, and deletes its files. @param {Task} task */
export const dismiss = (task) => call(`tasks/${task.id}/dismiss`);

/** Waits for its end. Null if it is dismissed first.
 * @param {Task} started @param {(task: Task) => void} progressed @returns {Promise<Task | null>} */
export async function follow(started, progressed) {
  /** @type {Task | undefined} */
  let task = started;
  while (task && isRunning(task)) {
    progressed(task);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    task = (await allTasks()).find(({ id }) => id === started.id);
  }
  return task ?? null;
}

/** @param {HTMLProgressElement} bar @param {Task} task */
export function showProgress(bar, { report: { progress } }) {
  if (progress) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");
}
