// Asks the program where a camera would stand.

import { call, callForPixels, latestOnly } from "./server.js";
import { scene, sketched } from "./shots.js";

/** @import { Pair, Point, Pose, Settings, Shot } from "./types.js" */

const nextSignal = latestOnly();

/**
 * What the command line would make of settings such as `tp`, `facing`, or none at all.
 * @param {Settings} viewpoint
 * @returns {Promise<{pose: Pose, fov: number, distance: number}>}
 */
export async function resolve(viewpoint) {
  // Only a picture tells whether a default view is blind, but a tiny one will do.
  const shot = { command: "render", settings: sketched({ ...scene(), size: "64x36", ...viewpoint }) };
  const { head } = await callForPixels("picture", shot, nextSignal());
  const { pos, yaw, pitch, dimension, fov, distance } = head.settings;
  return { pose: { pos, yaw, pitch, dimension }, fov, distance };
}

/** Where a point of a picture, from 0 to 1 across and down, meets a block.
 * @param {Shot} shot @param {Pair} point @returns {Promise<Point | null>} */
export function blockAt(shot, point) {
  return call("sight", { shot, point });
}
