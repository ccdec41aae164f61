// Tries the maps on a wall of the world that they are meant for. Nothing is written.

import { along, forward, turned } from "../core/pose.js";
import { call, callForPixels, latestOnly } from "../core/server.js";
import { wallShot } from "../core/shots.js";
import { state } from "../core/state.js";
import { button, field, hint } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { ARROWS, onDrag, onWheel } from "../ui/gestures.js";
import { LiveCanvas, sharpSize } from "../ui/live-canvas.js";
import { clearProblems, errorSlot, showProblem } from "../ui/notices.js";
import { counted } from "../ui/words.js";

/** @import { Pair, Point, Pose, Settings, Shot, World } from "../core/types.js" */

/** @typedef {{block: Point, hidden: number, unbacked: number}} Hung */

const DEGREES_A_PIXEL = 0.15;
const DEGREES_A_KEY = 5;
const BLOCKS_A_KEY = 0.5;
const BLOCKS_A_WHEEL = 5;

/** A wall is seen from near, and each new place draws the world anew. */
const DISTANCE = 96;

/** The way that each key goes, as a yaw from the view's and a pitch.
 * @type {Record<string, Pair | undefined>} */
const STEPS = { KeyW: [0, 0], KeyS: [180, 0], KeyA: [-90, 0], KeyD: [90, 0], Space: [0, -90], KeyC: [0, 90] };

/** @param {World} world */
export async function showTrial(world) {
  const canvas = h("canvas", {
    className: "trial",
    role: "application",
    ariaLabel: "The world",
    tabIndex: 0,
  });
  const verdict = h("div", { role: "status" }, hint("Click the block for the picture’s bottom left corner."));
  const place = h("input", {
    type: "text",
    placeholder: "Paste the line that F3+C copies",
    spellcheck: false,
  });
  /** @type {Pose | null} */
  let pose = null;
  let isHung = false;
  const nextSignal = latestOnly();

  /** @param {Pair} size @param {Settings} [more] @returns {Shot} */
  function shotAt(size, more = { ...pose }) {
    const scene = { source: world.path, look: "game", assets: state.assets, distance: DISTANCE };
    return { command: "render", settings: { ...scene, size: size.join("x"), ...more }, withTrial: isHung };
  }

  const live = new LiveCanvas(canvas, {
    draft: (shrink) => (pose && dialog.open ? shotAt(shrink(sharpSize(canvas))) : null),
    refinements: () => [shotAt(sharpSize(canvas), { ...pose, samples: 2 })],
  });

  /** @param {(from: Pose) => Pose} step */
  function move(step) {
    pose &&= step(pose);
    live.move();
  }

  /** @param {Settings} viewpoint */
  async function goTo(viewpoint) {
    clearProblems(dialog);
    const { head } = await callForPixels("picture", shotAt([64, 36], viewpoint), nextSignal());
    const { pos, yaw, pitch, dimension } = head.settings;
    pose = { pos, yaw, pitch, dimension };
    live.jump();
    canvas.focus();
  }

  /** @param {Pair} point */
  async function hang(point) {
    if (!pose) return;
    const picture = wallShot({ "game-version": world.version ?? null });
    /** @type {Hung | null} */
    const hung = await call("trial", { picture, shot: shotAt(sharpSize(canvas)), point });
    isHung ||= hung !== null;
    fill(
      verdict,
      ...(hung ? describe(hung) : [hint("There is no block there. Click a wall, a floor or a ceiling.")]),
    );
    live.jump();
  }

  onDrag(
    canvas,
    () => (right, down) => move((from) => turned(from, right * DEGREES_A_PIXEL, down * DEGREES_A_PIXEL)),
    (press) => hang([press.offsetX / canvas.clientWidth, press.offsetY / canvas.clientHeight]),
  );
  onWheel(canvas, (factor) =>
    move((from) => walked(from, from.yaw, from.pitch, Math.log(factor) * BLOCKS_A_WHEEL)),
  );
  canvas.onkeydown = (event) => {
    const [arrow, step] = [ARROWS[event.key], STEPS[event.code]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) move((from) => turned(from, arrow[0] * DEGREES_A_KEY, arrow[1] * DEGREES_A_KEY));
    else if (step) move((from) => walked(from, from.yaw + step[0], step[1], BLOCKS_A_KEY));
    else if (event.key === "Enter") hang([0.5, 0.5]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  place.onchange = () => goTo({ tp: place.value }).catch((error) => showProblem(error, "tp"));

  const dialog = openDialog(
    `Try it in ${world.name}`,
    canvas,
    verdict,
    hint("Drag to look around. Move with the wheel or WASD, up with Space and down with C."),
    field("tp", "Go to", place),
    errorSlot("dialog"),
    h(
      "footer",
      {},
      button("Done", () => dialog.close(), { kind: "primary" }),
    ),
  );
  dialog.classList.add("widest");
  dialog.addEventListener("close", () => live.close());
  await goTo(state.source?.path === world.path ? { ...state.pose } : {});
}

/** @param {Pose} pose @param {number} yaw @param {number} pitch @param {number} blocks @returns {Pose} */
const walked = (pose, yaw, pitch, blocks) => ({ ...pose, pos: along(pose.pos, forward(yaw, pitch), blocks) });

/** @param {Hung} hung */
function describe({ block, hidden, unbacked }) {
  const faults = [
    hidden > 0 && `Blocks are in the way of ${counted(hidden, "map")}.`,
    unbacked > 0 && `${counted(unbacked, "map")} would hang in the air.`,
  ].filter(Boolean);
  return [
    h("p", {}, `To hang it so in the game, look at the block at ${block.join(" ")}.`),
    faults.length > 0 && h("p", { className: "caution" }, faults.join(" ")),
  ];
}
