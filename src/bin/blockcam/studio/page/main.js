// Puts the page together, and starts where it was left or where the command line says.

import { artScreen } from "./art/screen.js";
import { cameraScreen } from "./camera/screen.js";
import { call } from "./core/server.js";
import { restore, state, watch } from "./core/state.js";
import { timeline } from "./film/timeline.js";
import { albumScreen } from "./results/album.js";
import { tray } from "./results/tray.js";
import { topBar } from "./shell.js";
import { acceptDrops } from "./start/drops.js";
import { openFirst } from "./start/opening.js";
import { startScreen } from "./start/screen.js";
import { noticeBoard, reportFailures } from "./ui/notices.js";

reportFailures();

/** @type {{run: number, settings: import("./core/types.js").Settings}} */
const hello = await call("hello");
const isNewRun = !restore(hello.run);
const hasSource = isNewRun && "source" in hello.settings;
if (hasSource) state.screen = "opening";

document.body.append(
  topBar(),
  startScreen(),
  cameraScreen(timeline()),
  artScreen(),
  albumScreen(),
  tray(),
  noticeBoard,
);
watch(["screen", "source"], () => {
  document.body.dataset.screen = state.screen;
  document.title = state.source ? `${state.source.name} – blockcam studio` : "blockcam studio";
});
acceptDrops();
if (isNewRun) await openFirst(hello.settings);
