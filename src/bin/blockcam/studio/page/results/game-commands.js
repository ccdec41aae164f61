// What to type in the game to get a picture that was installed.

import { copyButton, hint, more } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @import { Update } from "../core/types.js" */

/** @type {Record<string, string | undefined>} */
const EFFECTS = {
  hang: "Look at a wall, where the bottom left map goes, and hang it all",
  give: "Or take the maps, to hang them yourself",
  play: "Play the film",
  stop: "Stop it",
};

/** @param {{name: string, commands: string[], functions?: string[], loot_tables?: string[], updates?: Update[]}} picture */
export function showGameCommands({ name, commands, functions = [], loot_tables = [], updates }) {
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
    ...pending(updates),
    h("p", {}, `${updates ? "In the game" : "Open the world"}, press T, and paste a command.`),
    ...calls,
    ...(calls.length > 0 ? [more("Each map by itself, row by row", ...gives)] : gives),
    ...loot_tables.map((id) => more("As loot, for map makers", line(`/loot give @p loot ${id}`))),
    hint("Commands need cheats. To allow them for one visit: Esc, “Open to LAN”, then “Allow Commands”."),
  );
}

/** Asks for the commands that the server could not be sent, if any. @param {Update[] | undefined} updates */
export function showPending(updates) {
  if (updates?.some(({ sent }) => !sent)) openDialog("One more step", ...pending(updates));
}

/** @param {Update[]} updates */
function pending(updates = []) {
  const unsent = updates.filter(({ sent }) => !sent).map(({ command }) => line(command));
  if (unsent.length === 0) return updates.length > 0 ? [h("p", {}, "The server has been told.")] : [];
  const heading = h("div", { className: "heading" }, "The running game shows the change after this command");
  return [h("div", { className: "stack tight" }, heading, ...unsent)];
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
