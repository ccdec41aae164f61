// Modal dialogs, on the browser's own, which keep the focus inside and close on Escape.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** It leaves the page when it closes. @param {string} title @param {import("./dom.js").Child[]} content */
export function openDialog(title, ...content) {
  const close = h("button", { className: "button quiet", ariaLabel: "Close" }, icon("close"));
  const dialog = h("dialog", { ariaLabel: title }, h("h2", {}, title), ...content, close);
  close.classList.add("close");
  close.onclick = () => dialog.close();
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
