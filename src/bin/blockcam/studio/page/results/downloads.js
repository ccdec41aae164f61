// The dialog behind "Download".

import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { downloads } from "./offers.js";
import { makeFiles } from "./tray.js";

export async function showDownloads() {
  const rows = downloads().map(({ label, detail, shot }) => {
    const onclick = () => {
      dialog.close();
      return makeFiles(shot, label);
    };
    return h(
      "button",
      { className: "way", onclick },
      icon("download"),
      h("span", {}, h("strong", {}, label), h("small", {}, detail)),
    );
  });
  const dialog = openDialog("Download", h("div", { className: "stack tight" }, ...rows));
}
