import fs from "node:fs";
import path from "node:path";
import {
  button,
  copiedCommand,
  download,
  drag,
  errorBeside,
  expect,
  labelled,
  middle,
  POSE,
  pixels,
  pose,
  radio,
  saved,
  sharpViewfinder,
  shown,
  test,
} from "./fixtures.js";

let studio;

test.beforeEach(async ({ page, open, home }) => {
  studio = await open(home.world, ...POSE);
  await sharpViewfinder(page);
});

async function hold(page, key) {
  const position = page.getByTitle("Copy as an F3+C line");
  const before = await position.textContent();
  await labelled(page, "Viewfinder").focus();
  await page.keyboard.down(key);
  await expect(position).not.toHaveText(before);
  await page.keyboard.up(key);
  return pose(page);
}

test("the keys fly as in the game", async ({ page }) => {
  const start = await pose(page);
  expect(start).toEqual([-12, 78, 16, -146, 25]);
  const ahead = await hold(page, "w");
  expect([ahead[0] > start[0], ahead[1], ahead[2] < start[2]]).toEqual([true, 78, true]);
  const above = await hold(page, "Space");
  expect(above[1]).toBeGreaterThan(78);
  expect((await hold(page, "Shift"))[1]).toBeLessThan(above[1]);
});

test("dragging orbits, and a double click goes there", async ({ page }) => {
  await drag(page, [640, 300], [150, 0]);
  await expect.poll(async () => (await pose(page))[3]).toBeCloseTo(-101, 0);
  const before = await pose(page);
  await page.mouse.dblclick(640, 420);
  await expect.poll(async () => (await pose(page))[1]).toBeLessThan(before[1] - 1);
});

test("the map, scout's views and an F3+C line each move the camera", async ({ page, home }) => {
  const [x, y] = await middle(labelled(page, "Overview map"));
  await page.mouse.click(x + 16, y);
  await expect.poll(async () => (await pose(page))[0]).toBeCloseTo(8, 0);

  await button(page, "Places").click();
  await page.locator(".views .card").first().click();
  const best = home.blockcam("scout", home.world).views[0].tp;
  expect(await pose(page)).toEqual(best.split(" ").slice(-5).map(Number));

  const line = labelled(page, "F3+C line");
  await line.fill("/execute in minecraft:overworld run tp @s 5.50 80.00 -3.25 90.00 12.00");
  await line.press("Enter");
  await expect.poll(() => pose(page)).toEqual([5.5, 80, -3.25, 90, 12]);
  await line.fill("over there");
  await line.press("Enter");
  await expect(errorBeside(line)).toBeVisible();
});

test("each control changes the picture at once", async ({ page }) => {
  const seen = new Set([await shown(await sharpViewfinder(page))]);
  for (const [tool, change] of [
    ["Light", () => button(page, "Sunset").click()],
    ["", () => labelled(page, "Shadows").check()],
    ["Lens", () => labelled(page, "Field of view").fill("40")],
    ["", () => radio(page, "Isometric").check()],
    ["World", () => button(page, "Cut out what is ahead").click()],
    ["", () => labelled(page, "Background").selectOption("transparent")],
    ["Frame", () => labelled(page, "Show in map colours").check()],
    ["Light", () => radio(page, "Classic").check()],
  ]) {
    if (tool) await button(page, tool).click();
    await change();
    await expect.poll(async () => seen.has(await shown(await sharpViewfinder(page)))).toBe(false);
    seen.add(await shown(await sharpViewfinder(page)));
  }
});

test("an error shows beside its control, and goes when it is mended", async ({ page }) => {
  await button(page, "World").click();
  const box = labelled(page, "Cut-out");
  await box.fill("1,2");
  await box.press("Enter");
  await expect(errorBeside(box)).toBeVisible();
  await box.fill("-9,60,-9..9,90,9");
  await box.press("Enter");
  await sharpViewfinder(page);
  await expect(errorBeside(box)).toBeHidden();
});

test("the download, the command and the shot file make the same picture", async ({ page, home }) => {
  await button(page, "Frame").click();
  await labelled(page, "Size").selectOption("1280x720");
  const file = await download(page, home, "PNG picture");
  expect([pixels(file).width, pixels(file).height]).toEqual([1280, 720]);
  const bytes = fs.readFileSync(file);
  fs.rmSync(file);

  home.bash(await copiedCommand(page));
  expect(fs.readFileSync(home.at(path.basename(file))).equals(bytes)).toBe(true);
  home.blockcam("batch", await saved(page, home, button(page, "Save shot file")));
  expect(fs.readFileSync(file).equals(bytes)).toBe(true);
});

test("a reload loses nothing", async ({ page }) => {
  await hold(page, "d");
  await button(page, "Light").click();
  await button(page, "Night").click();
  const command = await copiedCommand(page);
  expect(command).toContain("--time 18000");
  await page.reload();
  await sharpViewfinder(page);
  expect(await copiedCommand(page)).toBe(command);
});

test("a studio that has stopped says so", async ({ page }) => {
  await studio.stop();
  await page.keyboard.press("w", { delay: 200 });
  await expect(page.getByRole("dialog", { name: "The studio has stopped" })).toBeVisible();
});

test("entities, packs and biome colours reach the command", async ({ page }) => {
  await button(page, "World").click();
  await labelled(page, "Leave out").fill("@e[type=cow] @e[type=pig]");
  await labelled(page, "Players").check();
  await button(page, "Light").click();
  await labelled(page, "The world’s own packs").uncheck();
  const game = await copiedCommand(page);
  for (const part of ["type=cow", "type=pig", "--players", "--no-save-packs"]) expect(game).toContain(part);
  await button(page, "Close").click();

  await radio(page, "Classic").check();
  await labelled(page, "Biome colours").check();
  const classic = await copiedCommand(page);
  expect(classic).toContain("--biome-tints");
  expect(classic).not.toContain("--hide");
});
