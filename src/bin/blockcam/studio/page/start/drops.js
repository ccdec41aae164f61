// Opens a file that is dropped on the page or pasted into it, on any screen.

import { upload } from "../core/server.js";
import { openSource } from "./opening.js";

/** @param {File | null | undefined} file */
export async function openFile(file) {
  if (file) await openSource(await upload(file));
}

export function acceptDrops() {
  const mark = (/** @type {boolean} */ isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    mark(false);
    if (event.dataTransfer?.files.length) event.preventDefault();
    openFile(event.dataTransfer?.files[0]);
  });
  addEventListener("paste", (event) => openFile(event.clipboardData?.files[0]));
}
