// The dialog behind "Download".

import { button, hint, numberField, textField } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { wallSize } from "../ui/wall.js";
import { downloads } from "./offers.js";
import { makeFiles } from "./tray.js";

const QUESTIONS = {
  limit: [
    numberField("maxMegabytes", "Size limit in MB", { min: 1, max: 1000, setting: "max-size" }),
    hint("If the film is larger, it gives up frames and then pixels, and says which."),
  ],
  bundle: [
    textField("bundleName", "Name in the game", "The picture’s own"),
    wallSize(),
    textField("game-version", "The server’s Minecraft version", "The world’s, or 1.21.1"),
    hint("Unpack the zip in the world’s folder, and type /reload. A note in it has the commands."),
  ],
};

export async function showDownloads() {
  const rows = downloads().map(({ label, detail, shot, asks }) => {
    const onclick = () => {
      dialog.close();
      return asks ? ask(label, QUESTIONS[asks]) : makeFiles(shot, label);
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

/** @param {string} label @param {HTMLElement[]} controls */
function ask(label, controls) {
  const make = () => {
    dialog.close();
    const offer = downloads().find((offer) => offer.label === label);
    return offer && makeFiles(offer.shot, label);
  };
  const dialog = openDialog(
    label,
    h("div", { className: "stack" }, ...controls),
    h("footer", {}, button("Download", make, { kind: "primary" })),
  );
}
