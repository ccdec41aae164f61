// Tells the user what happened: beside the control at fault if it shows, and else at the top.

import { Problem } from "../core/server.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { sentence } from "./words.js";

const SHOWN_MS = { done: 2500, fault: 10_000 };

const WORLD_OPEN =
  "This world is open in Minecraft or on a server. Leave it with “Save and Quit”, or stop the server, and try again. Or turn on “The world is open”.";

export const noticeBoard = h("div", { className: "notices", role: "status" });

let hasStopped = false;

/** @param {string} text @param {"done" | "fault"} kind */
export function notify(text, kind = "done") {
  const notice = h("p", { className: `notice ${kind}`, onclick: () => notice.remove() }, text);
  noticeBoard.replaceChildren(notice);
  setTimeout(() => notice.remove(), SHOWN_MS[kind]);
}

/** @param {import("../core/types.js").Fault} fault */
export const wording = (fault) => (fault.kind === "world-open" ? WORLD_OPEN : sentence(fault.message));

/** @param {unknown} error @param {string} [setting] The one to blame, if the error names none. */
export function showProblem(error, setting) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  if (!(error instanceof Problem)) {
    console.error(error);
    notify(`Something went wrong in the page: ${error}`, "fault");
  } else if (error.kind === "stopped") {
    showStopped();
  } else if (error.kind !== "cancelled") {
    const slot = slotFor(error.setting) ?? slotFor(setting) ?? slotFor("dialog");
    if (!slot) return notify(wording(error), "fault");
    slot.textContent = wording(error);
    slot.scrollIntoView({ block: "nearest" });
  }
}

/** Where a setting's errors go. `dialog` takes all others of its dialog. @param {string} setting */
export function errorSlot(setting) {
  const slot = h("p", { className: "error", role: "alert" });
  slot.dataset.setting = setting;
  return slot;
}

/** @param {string | null | undefined} setting */
function slotFor(setting) {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const slots = /** @type {HTMLElement[]} */ ([...scope.querySelectorAll(".error")]);
  return slots.find((slot) => slot.dataset.setting === setting && slot.parentElement?.checkVisibility());
}

/** @param {ParentNode} scope */
export function clearProblems(scope) {
  for (const slot of scope.querySelectorAll(".error:not(:empty)")) slot.textContent = "";
}

function showStopped() {
  if (hasStopped) return;
  hasStopped = true;
  const text = "Start blockcam again to go on, and it will open a new tab. You can close this one.";
  openDialog("The studio has stopped", h("p", {}, text)).addEventListener("close", () => {
    hasStopped = false;
  });
}

/** So that a handler may simply let a request fail. */
export function reportFailures() {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    showProblem(event.reason);
  });
}
