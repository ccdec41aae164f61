// Times the studio in a real browser, and the same pictures from the command line in the same run.
//
//   cargo build --release && node benches/studio.js SAVE PHOTO MINUTES [POSE OPTIONS]

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "@playwright/test";
import { browserOptions, ROOT, startStudio } from "../tests/studio/program.js";

const PROGRAM = path.join(ROOT, "target/release/blockcam");
const [save, photo, minutes, ...pose] = process.argv.slice(2);

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs in the page: notes when each picture is painted, and when the work on the last change ended. */
function listen() {
  Object.assign(window, { painted: [], changed: 0, settled: 0 });
  const { putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (image, ...place) {
    if (this.canvas.ariaLabel === "Viewfinder") window.painted.push([Date.now(), image.height]);
    putImageData.call(this, image, ...place);
  };
  for (const type of ["keyup", "input"]) {
    addEventListener(type, () => Object.assign(window, { changed: Date.now(), settled: 0 }), true);
  }
  new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.ariaBusy === "false")) window.settled ||= Date.now();
  }).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
}

async function settling(page) {
  await page.waitForFunction(() => window.settled > 0, null, { polling: 100 });
  return page.evaluate(() => window.settled - window.changed);
}

function commandMs(...words) {
  const output = path.join(os.tmpdir(), `blockcam-bench-${process.pid}.bmp`);
  const times = [1, 2, 3].map(() => {
    const began = Date.now();
    execFileSync(PROGRAM, [...words, output, "--quiet"], { stdio: "ignore" });
    return Date.now() - began;
  });
  fs.rmSync(output);
  return median(times);
}

function report(what, times, baseline) {
  const ratio = (median(times) / baseline).toFixed(2);
  console.log(
    `${what}: ${median(times)} ms, at worst ${Math.max(...times)}; ${ratio} of the command's ${baseline} ms`,
  );
}

async function flying(page) {
  const baseline = commandMs("render", save, ...pose, "--look", "game", "-o");
  const began = Date.now();
  const studio = await startStudio(PROGRAM, [save, ...pose]);
  await page.goto(studio.url);
  await settling(page);
  report("first picture", [(await page.evaluate(() => window.painted[0][0])) - began], baseline);

  const [rates, rows, stops] = [[], [], []];
  // Each leg flies for five seconds and turns, which makes a wide circle.
  for (const end = Date.now() + minutes * 60_000; Date.now() < end; ) {
    await page.evaluate(() => window.painted.splice(0));
    await page.keyboard.down("w");
    await page.keyboard.press("ArrowRight", { delay: 400 });
    await page.waitForTimeout(4600);
    const painted = await page.evaluate(() => window.painted);
    await page.keyboard.up("w");
    rates.push(painted.length / 5);
    rows.push(median(painted.map(([, height]) => height)));
    stops.push(await settling(page));
  }
  console.log(
    `in flight: ${median(rates)} frames a second, at worst ${Math.min(...rates)}, of ${median(rows)} rows`,
  );
  report("sharp after stopping", stops, baseline);
  const peak = fs.readFileSync(`/proc/${studio.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
  console.log(`peak memory: ${Math.round(peak / 1000)} MB`);
  await studio.stop();
}

async function converting(page) {
  const studio = await startStudio(PROGRAM, [photo, "--maps", "2x2"]);
  await page.goto(studio.url);
  for (const [kind, ...command] of [
    ["Map items", "render", photo, "--maps", "2x2", "-o"],
    ["Blocks to build", "schematic", photo, "--maps", "2x2", "--preview"],
  ]) {
    await page.getByRole("radio", { name: kind }).check();
    await page.waitForTimeout(1500);
    const times = [];
    for (let percent = 80; percent <= 120; percent += 4) {
      await page.getByRole("slider", { name: "Brightness" }).fill(String(percent / 100));
      times.push(await settling(page));
    }
    report(`preview of 2 x 2, ${kind.toLowerCase()}`, times, commandMs(...command));
  }
  await studio.stop();
}

const browser = await chromium.launch(browserOptions);
for (const job of [flying, converting]) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(listen);
  await job(page);
  await page.close();
}
await browser.close();
