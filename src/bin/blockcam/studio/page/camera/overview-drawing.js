// Draws the overview: the land, the places, a film's path and the camera's cone. North is up.

import { radians } from "../core/pose.js";
import { frameSize, projection } from "../core/shots.js";
import { state } from "../core/state.js";

/** @import { Pair, Point, Pose } from "../core/types.js" */

/** `scale` is in pixels a block. @typedef {{size: Pair, middle: Pair, scale: number, isLarge: boolean, isPanned: boolean}} MapView */

const COLORS = {
  void: "#1a2027",
  outline: "#10151a",
  place: "#fff",
  path: "#ffc94a",
  cone: "#ffffff66",
  camera: "#ff5d47",
};

/** @param {CanvasRenderingContext2D} context @param {MapView} view */
export function drawOverview(context, { size: [width, height], middle, scale, isLarge, isPanned }) {
  /** @param {Point} pos @returns {Pair} */
  const onMap = ([x, , z]) => [width / 2 + (x - middle[0]) * scale, height / 2 + (z - middle[1]) * scale];
  context.fillStyle = COLORS.void;
  context.fillRect(0, 0, width, height);
  Object.assign(context, { font: "600 11px system-ui", textAlign: "center", lineJoin: "round" });

  for (const island of state.atlas?.islands ?? []) {
    const zoom = scale / island.scale;
    const corner = onMap([island.corner[0], 0, island.corner[1]]);
    context.imageSmoothingEnabled = zoom < 1;
    context.drawImage(island.image, ...corner, island.image.width * zoom, island.image.height * zoom);
  }
  /** @type {Pair[]} */
  const labelled = [];
  for (const place of state.atlas?.places ?? []) {
    const [x, y] = onMap(place.pos);
    dot(context, [x, y], 3, COLORS.place);
    if (!isLarge || labelled.some(([left, top]) => Math.abs(left - x) < 80 && Math.abs(top - y) < 14))
      continue;
    label(context, place.name, [x, y - 8]);
    labelled.push([x, y]);
  }
  if (state.screen === "film") drawPath(context, onMap);
  if (state.pose) drawCamera(context, state.pose, onMap(state.pose.pos));
  if (isPanned) label(context, "+", [width / 2, height / 2 + 4]);
  if (!state.atlas) label(context, "Scouting…", [width / 2, height - 12]);
}

/** @param {CanvasRenderingContext2D} context @param {(pos: Point) => Pair} onMap */
function drawPath(context, onMap) {
  context.beginPath();
  for (const { pos } of state.course?.poses ?? []) context.lineTo(...onMap(pos));
  Object.assign(context, { strokeStyle: COLORS.path, lineWidth: 2.5 });
  context.stroke();
  state.keyframes.forEach(({ pose }, index) => {
    const [x, y] = onMap(pose.pos);
    dot(context, [x, y], 7, COLORS.path);
    context.fillStyle = COLORS.outline;
    context.fillText(`${index + 1}`, x, y + 4);
  });
}

/** @param {CanvasRenderingContext2D} context @param {Pose} pose @param {Pair} at */
function drawCamera(context, pose, at) {
  const [width, height] = frameSize();
  const perspective = Math.atan((Math.tan(radians(state.fov / 2)) * width) / height);
  const spread = { orthographic: 0.1, panorama: Math.PI }[projection()] ?? perspective;
  const heading = radians(pose.yaw + 90);
  context.beginPath();
  context.moveTo(...at);
  context.arc(...at, 44, heading - spread, heading + spread);
  context.fillStyle = COLORS.cone;
  context.fill();
  dot(context, at, 4.5, COLORS.camera);
}

/** @param {CanvasRenderingContext2D} context @param {Pair} at @param {number} radius @param {string} color */
function dot(context, at, radius, color) {
  context.beginPath();
  context.arc(...at, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: color, strokeStyle: COLORS.outline, lineWidth: 1.5 });
  context.fill();
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context @param {string} text @param {Pair} at */
function label(context, text, at) {
  Object.assign(context, { fillStyle: COLORS.place, strokeStyle: COLORS.outline, lineWidth: 3 });
  context.strokeText(text, ...at);
  context.fillText(text, ...at);
}
