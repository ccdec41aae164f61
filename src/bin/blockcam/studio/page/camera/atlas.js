// Has the camera's dimension scouted, for the overview and the list of views.

import { callForPixels, latestOnly } from "../core/server.js";
import { set, state, watch } from "../core/state.js";
import { h, paint } from "../ui/dom.js";

/** @import { Pair } from "../core/types.js" */

const nextSignal = latestOnly();

/** What the atlas is of, or is being made of. */
let subject = "";

const wanted = () => JSON.stringify([state.source?.path, state.pose?.dimension]);

watch(["source", "pose"], () => {
  if (subject === "" || subject === wanted()) return;
  subject = "";
  nextSignal();
  set({ atlas: null });
});

/** Scouting keeps the cores busy for a while, so this is called only once there is a picture. */
export async function loadAtlas() {
  if (state.source?.kind !== "save" || !state.pose || subject === wanted()) return;
  subject = wanted();
  const settings = { source: state.source.path, dimension: state.pose.dimension };
  const { head, body } = await callForPixels("atlas", { command: "render", settings }, nextSignal());
  let offset = 0;
  const islands = head.islands.map((/** @type {{size: Pair}} */ island) => {
    const image = paint(h("canvas"), island.size, body.subarray(offset));
    offset += image.width * image.height * 4;
    return { ...island, image };
  });
  set({ atlas: { islands, places: head.places, views: head.views } });
}
