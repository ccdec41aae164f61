// Chooses the block for each colour, by a preset or one by one, and takes a list of what is in stock.

import { Problem, upload } from "../core/server.js";
import { set, state, watch } from "../core/state.js";
import { button, field, hint, menu, more, numberField, toggle, when } from "../ui/controls.js";
import { fill, h, pickFile } from "../ui/dom.js";
import { fileName, plainName } from "../ui/words.js";
import { onResult } from "./result.js";
import { swatches } from "./swatches.js";

/** @import { Swatch } from "./swatches.js" */

const PRESETS = {
  all: "Every block",
  survival: "Survival: nothing precious",
  cheap: "Cheap: easy to farm",
  piston: "For flying machines",
  concrete: "Concrete",
  wool: "Wool",
  carpet: "Carpet",
  terracotta: "Terracotta",
};

export function blockControls() {
  const presets = menu("blocks", "Set of blocks", { ...PRESETS, own: "My own choice" });
  return [
    presets,
    numberField("min-count", "Leave out rare blocks", { min: 0, max: 16_384, placeholder: "Fewer than…" }),
    stock(),
    hint("Click a block to use it for its colour. Click it again to do without that colour."),
    palette(),
  ];
}

function palette() {
  const element = h("div", { className: "palette", role: "group", ariaLabel: "Blocks by colour" });
  /** The blocks of each colour. @type {Swatch[][]} */
  let colors = [];
  /** @type {Swatch[]} */
  let all = [];
  /** @type {Map<string, HTMLButtonElement>} */
  const buttons = new Map();
  /** The choice is ahead of the state while its list is on the way to the server. @type {string[]} */
  let chosen = [];

  function showChoice() {
    const own = state.blocks === "own" ? state.ownBlocks?.names : null;
    const preset = state.blocks === "own" ? "all" : state.blocks;
    chosen =
      own ?? colors.flatMap((blocks) => blocks.find(({ presets }) => presets.includes(preset))?.block ?? []);
    for (const [block, element] of buttons) element.ariaPressed = String(chosen.includes(block));
  }

  /** @param {string} block @param {Swatch[]} ofColor */
  async function pick(block, ofColor) {
    const others = chosen.filter((name) => !ofColor.some((swatch) => swatch.block === name));
    const names = chosen.includes(block) ? others : [...others, block];
    if (names.length === 0) throw Problem.saying("Keep one block at least", "blocks");
    chosen = names;
    const path = await upload(new File([names.join("\n"), "\n"], "blocks.txt"));
    if (chosen === names) set({ blocks: "own", ownBlocks: { names, path } });
  }

  /** @param {Swatch[]} blocks */
  function colorGroup(blocks) {
    const group = h("div", { className: "color" });
    group.style.setProperty("--color", `rgb(${blocks[0]?.rgb})`);
    for (const { block, picture } of blocks) {
      const name = plainName(block);
      const choice = h(
        "button",
        { ariaLabel: name, title: name, onclick: () => pick(block, blocks) },
        picture(),
      );
      buttons.set(block, group.appendChild(choice));
    }
    return group;
  }

  onResult(async ({ build }) => {
    const latest = build && (await swatches(build.version));
    if (!latest || latest === all) return;
    all = latest;
    colors = [...Map.groupBy(all, ({ rgb }) => rgb.join()).values()];
    buttons.clear();
    fill(element, ...colors.map(colorGroup));
    showChoice();
  });
  watch(["blocks", "ownBlocks"], showChoice);
  return element;
}

function stock() {
  const list = h("textarea", {
    rows: 4,
    placeholder: "white wool, 2000\nblack wool, 12 stacks",
    spellcheck: false,
  });
  list.onchange = async () => {
    const stockText = list.value;
    set({ stockText, stock: stockText.trim() && (await upload(new File([stockText], "stock.txt"))) });
  };
  const load = async () => {
    const file = await pickFile(".csv,.tsv,.txt");
    if (file) set({ stock: await upload(file), stockText: "" });
  };
  const note = hint("");
  watch(["stock", "stockText"], () => {
    list.value = state.stockText;
    const isFile = state.stock !== "" && state.stockText === "";
    note.textContent = isFile ? `Using ${fileName(state.stock)}.` : "The build stays within these counts.";
  });
  const hasStock = () => state.stock !== "";
  const clear = when(
    ["stock"],
    hasStock,
    button("Clear", () => set({ stock: "", stockText: "" })),
  );
  return more(
    "Limit to what you own",
    field("stock", "Your stock", list),
    note,
    h("div", { className: "chips" }, button("Open a list", load), clear),
    when(["stock"], hasStock, toggle("only-stock", "Use nothing else")),
  );
}
