// What to type in the game to get a picture that was installed.

import { copyButton, hint, more } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @type {Record<string, string | undefined>} */
const EFFECTS = {
  hang: "Look at a wall, where the bottom left map goes, and hang it all",
  give: "Or take the maps, to hang them yourself",
  play: "Play the film",
  stop: "Stop it",
};

/** @param {{name: string, commands: string[], functions?: string[]}} picture */
export function showGameCommands({ name, commands, functions = [] }) {
  const calls = Object.entries(EFFECTS).flatMap(([verb, effect]) => {
    const id = functions.find((id) => id.includes(`:${verb}/`));
    return id
      ? [
          h(
            "div",
            { className: "stack tight" },
            h("div", { className: "heading" }, effect),
            line(`/function ${id}`),
          ),
        ]
      : [];
  });
  const gives = commands.map(line);
  return openDialog(
    `“${name}” is in your world`,
    h("p", {}, "Open the world, press T, and paste a command."),
    ...calls,
    ...(calls.length > 0 ? [more("Each map by itself, row by row", ...gives)] : gives),
    hint("Commands need cheats. To allow them for one visit: Esc, “Open to LAN”, then “Allow Commands”."),
  );
}

/** @param {string} command */
function line(command) {
  return h(
    "div",
    { className: "line" },
    h("code", {}, command),
    copyButton(`Copy ${command}`, () => command),
  );
}
