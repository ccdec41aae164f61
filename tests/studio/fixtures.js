// Gives each test a home folder of its own, with one world in the launcher's place.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";
import { PNG } from "pngjs";
import { ROOT, startStudio } from "./program.js";

export { expect };

const PROGRAM = process.env.BLOCKCAM ?? path.join(ROOT, "target/debug/blockcam");

export const FACE = path.join(ROOT, "tests/fixtures/drawings/face.svg");
export const PHOTO = path.join(ROOT, "docs/images/look-noon.png");

/** Looks at the cottage from the air. */
export const POSE = ["--pos", "-12,78,16", "--yaw", "-146", "--pitch", "25"];

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  home: async ({}, use) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "blockcam-test-"));
    const at = (...names) => path.join(folder, ...names);
    const world = at(".minecraft/saves/Al's $world");
    fs.cpSync(path.join(ROOT, "samples/world"), world, { recursive: true });
    fs.mkdirSync(at("tmp"));
    const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, TMPDIR: at("tmp") } };
    await use({
      at,
      world,
      options,
      blockcam: (...words) => JSON.parse(execFileSync(PROGRAM, [...words, "--json", "--quiet"], options)),
      bash: (command) => execFileSync("bash", ["-c", `${command} --quiet`], options),
    });
    fs.rmSync(folder, { recursive: true });
  },

  /** Starts the program, and opens its page. Any error of the page fails the test. */
  open: async ({ home, page }, use) => {
    const faults = [];
    const studios = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    // The browser logs each request that is refused, and the page deals with those.
    const isFault = (message) =>
      message.type() === "error" && !/Failed to load|WebSocket/.test(message.text());
    page.on("console", (message) => isFault(message) && faults.push(message.text()));
    await use(async (...words) => {
      const studio = await startStudio(PROGRAM, words, home.options);
      studios.push(studio);
      await page.goto(studio.url);
      return studio;
    });
    await Promise.all(studios.map((studio) => studio.stop()));
    expect(faults).toEqual([]);
  },
});

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const labelled = (scope, name) => scope.getByLabel(name, { exact: true }).filter({ visible: true });
export const radio = (scope, name) => scope.getByRole("radio", { name, exact: true });

/** The error that is shown in the field of a control. */
export const errorBeside = (control) => control.locator("..").getByRole("alert");

export const pixels = (file) => PNG.sync.read(fs.readFileSync(file));

export const shown = (canvas) => canvas.evaluate((element) => element.toDataURL());

export async function sharpViewfinder(page) {
  const canvas = labelled(page, "Viewfinder");
  await expect(canvas).toHaveAttribute("aria-busy", "false");
  return canvas;
}

export const converted = (page) => expect(page.locator("main.art")).toHaveAttribute("aria-busy", "false");

/** The camera's x, y, z, yaw and pitch, as it copies them for the game. */
export async function pose(page) {
  await page.getByTitle("Copy as an F3+C line").click();
  const line = await page.evaluate(() => navigator.clipboard.readText());
  return line.split(" ").slice(-5).map(Number);
}

export async function drag(page, [x, y], [right, down]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 5 });
  await page.mouse.up();
}

export async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Keeps the file that a click downloads, and returns its path. */
export async function saved(page, home, target) {
  const [download] = await Promise.all([page.waitForEvent("download"), target.click()]);
  const file = home.at("Downloads", download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

export async function download(page, home, offer) {
  await button(page, "Download").click();
  return saved(
    page,
    home,
    page
      .getByRole("dialog")
      .getByRole("button")
      .filter({ has: page.getByText(offer, { exact: true }) }),
  );
}

export async function pick(page, target, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), target.click()]);
  await chooser.setFiles(file);
}

/** Leaves the dialog open. */
export async function copiedCommand(page, offer) {
  await button(page, "Command").click();
  if (offer) await labelled(page, "What").selectOption(offer);
  await button(page, "Copy command").click();
  return page.evaluate(() => navigator.clipboard.readText());
}
