import fs from "node:fs";
import path from "node:path";
import {
  button,
  copiedCommand,
  download,
  expect,
  labelled,
  middle,
  PHOTO,
  POSE,
  pick,
  radio,
  saved,
  sharpViewfinder,
  shown,
  test,
} from "./fixtures.js";

/** The viewfinder shows a picture of this size as it is, so each is quick to trace. */
const SMALL = ["--size", "160x90", "--distance", "64"];

const hint = (page) => labelled(page, "Refining the photo");

async function finished(page) {
  const canvas = await sharpViewfinder(page);
  await expect(hint(page)).toBeHidden();
  return shown(canvas);
}

async function command(page, offer) {
  const line = await copiedCommand(page, offer);
  await button(page, "Close").click();
  return line;
}

/** The shots that the page asks the program for, as they are sent. */
function requests(page) {
  const shots = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => shots.push(JSON.parse(payload).shot?.settings)),
  );
  return shots;
}

test("a photo refines while the camera rests, and a move goes back to the game look", async ({
  page,
  open,
  home,
}) => {
  const shots = requests(page);
  await open(home.world, ...POSE, ...SMALL, "--look", "photo", "--paths", "2048");
  const canvas = labelled(page, "Viewfinder");
  await expect.poll(() => shots.at(-1)?.paths).toBe(2048);
  await expect(hint(page)).toBeVisible();
  const early = await shown(canvas);
  await expect.poll(() => shown(canvas)).not.toBe(early);
  await expect.poll(() => hint(page).evaluate((bar) => bar.value)).toBeGreaterThan(0);

  const asked = shots.length;
  await page.keyboard.down("d");
  await expect(hint(page)).toBeHidden();
  // Each draft waits for the one before, so the photo has made way for them.
  await expect
    .poll(() => shots.slice(asked).filter((shot) => shot?.look === "game").length)
    .toBeGreaterThan(2);
  await page.keyboard.up("d");
  await expect(hint(page)).toBeVisible();
});

test("the photo's controls reach the picture, the download and the shot file", async ({
  page,
  open,
  home,
}) => {
  await open(home.world, ...POSE, ...SMALL);
  const seen = new Set([await finished(page)]);
  for (const [tool, change] of [
    ["Light", () => radio(page, "Photo").check()],
    ["", () => labelled(page, "Quality").selectOption("quick")],
    ["", () => labelled(page, "Brightness").fill("-1.5")],
    ["", () => labelled(page, "Sky").selectOption("color")],
    ["Lens", () => labelled(page, "Blur").fill("1")],
  ]) {
    if (tool) await button(page, tool).click();
    await change();
    await expect.poll(async () => seen.has(await finished(page))).toBe(false);
    seen.add(await finished(page));
  }
  expect(fs.readFileSync(await download(page, home, "OpenEXR picture")).readUInt32LE(0)).toBe(20000630);
  const file = await download(page, home, "PNG picture");
  const bytes = fs.readFileSync(file);
  fs.rmSync(file);

  const line = await copiedCommand(page);
  for (const part of ["--look photo", "--paths 8", "-1.5", "--sky e8eef5", "--aperture 1"])
    expect(line).toContain(part);
  home.bash(line);
  expect(fs.readFileSync(home.at(path.basename(file))).equals(bytes)).toBe(true);
  home.blockcam("batch", await saved(page, home, button(page, "Save shot file")));
  expect(fs.readFileSync(file).equals(bytes)).toBe(true);
});

test("a click or F sets the focus, and opens the lens", async ({ page, open, home }) => {
  await open(home.world, ...POSE, ...SMALL, "--look", "photo", "--paths", "2");
  await finished(page);
  const focus = async () =>
    (await command(page))
      .match(/--focus[ =]'?([-\d.,]+)/)?.[1]
      .split(",")
      .map(Number);
  const [x, y] = await middle(labelled(page, "Viewfinder"));
  await page.mouse.click(x, y + 200);
  await expect(page.getByText(/^Focused [\d.]+ blocks away/)).toBeVisible();
  expect(await page.evaluate(() => document.pointerLockElement)).toBeNull();
  expect(await command(page)).toMatch(/--aperture 0\.\d+/);
  const near = await focus();

  await labelled(page, "Viewfinder").press("f");
  await expect.poll(focus).not.toEqual(near);
  // The camera looks north-east, and what is lower in its picture is nearer.
  const far = await focus();
  expect([far[0] > near[0], far[2] < near[2]]).toEqual([true, true]);

  await button(page, "Lens").click();
  await radio(page, "Isometric").check();
  expect(await command(page)).not.toMatch(/--aperture|--focus/);
});

test("a panorama is chosen for the sky, and a damaged one is refused", async ({ page, open, home }) => {
  fs.copyFileSync(PHOTO, home.at("dusk.png"));
  fs.writeFileSync(home.at("broken.hdr"), "#?RADIANCE\n");
  await open(home.world, ...POSE, ...SMALL, "--look", "photo", "--paths", "2", "--bounces", "1");
  const natural = await finished(page);
  await button(page, "Light").click();
  await labelled(page, "Sky").selectOption("file");
  const dialog = page.getByRole("dialog");
  for (const name of ["broken.hdr", "dusk.png"]) {
    await expect(labelled(dialog, "Folder")).not.toHaveValue("");
    await labelled(dialog, "Folder").fill(home.at(name));
    await labelled(dialog, "Folder").press("Enter");
    if (name === "broken.hdr") await expect(dialog.getByRole("alert")).toContainText("damaged");
  }
  await expect(dialog).toBeHidden();
  await expect.poll(() => finished(page)).not.toBe(natural);
  expect(await command(page)).toMatch(/--bounces 1 .*--sky \S*dusk\.png/);

  await radio(page, "Game").check();
  await finished(page);
  expect(await command(page)).not.toMatch(/--sky|--bounces|--paths/);
});

test("films and maps keep the photo's settings", async ({ page, open, home }) => {
  await open(home.world, ...POSE, ...SMALL, "--look", "photo", "--paths", "1", "--exposure", "1");
  await finished(page);
  const settings = /--look photo .*--paths 1 .*--exposure 1/;
  await button(page, "Map art").click();
  await expect(page.locator("main.art")).toHaveAttribute("aria-busy", "false");
  expect(await command(page)).toMatch(settings);

  await button(page, "Film").click();
  fs.writeFileSync(home.at("flight.txt"), "-12 78 16 -146 25\n14 76 14 140 20\n");
  await pick(page, button(page, "Open a path"), home.at("flight.txt"));
  await expect(page.locator(".keyframe .thumbnail.ready")).toHaveCount(2);
  expect(await command(page, "GIF")).toMatch(settings);
});
