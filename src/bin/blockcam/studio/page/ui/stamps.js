// A caption and a logo, laid over the finished picture.

import { upload } from "../core/server.js";
import { set, state, watch } from "../core/state.js";
import { button, hint, iconButton, textField } from "./controls.js";
import { fill, h, pickFile } from "./dom.js";
import { errorSlot } from "./notices.js";
import { fileName } from "./words.js";

export function stampControls() {
  const logo = h("div", { className: "line" });
  async function choose() {
    const file = await pickFile("image/*");
    if (file) set({ overlay: await upload(file) });
  }
  watch(["overlay"], () =>
    fill(
      logo,
      state.overlay ? hint(fileName(state.overlay)) : button("Add a logo…", choose),
      state.overlay !== "" && iconButton("close", "Remove the logo", () => set({ overlay: "" })),
    ),
  );
  return [
    textField("caption", "Caption", "Any text, or {date}"),
    h("div", { className: "field" }, logo, errorSlot("overlay")),
  ];
}
