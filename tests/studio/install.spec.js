import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { button, converted, download, expect, FACE, labelled, pixels, test } from "./fixtures.js";

/** Node has no call for the lock that the game takes. */
const HOLD_LOCK =
  "import fcntl, sys; file = open(sys.argv[1], 'w'); fcntl.lockf(file, fcntl.LOCK_EX); print(flush=True); input()";

const names = (home) => home.blockcam("album", "list", home.world).pictures.map(({ name }) => name);

async function chooseWorld(page) {
  await converted(page);
  await button(page, "Put in world").click();
  await labelled(page, "World").selectOption({ index: 1 });
  return page.getByRole("dialog");
}

test("an install says what will change, waits for a yes, and can be undone", async ({ page, open, home }) => {
  await open(FACE, "--maps", "2x2");
  const picture = pixels(await download(page, home, "Picture"));
  const dialog = await chooseWorld(page);
  await expect(dialog).toContainText("Adds 4 new maps");
  expect(fs.readdirSync(home.world).sort()).toEqual(["data", "entities", "level.dat", "region"]);

  await button(dialog, "Put in world").click();
  await page.getByRole("button", { name: /^Copy .function .*hang/ }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("/function blockcam:hang/face");
  home.blockcam("album", "show", home.world, "face", "-o", "installed.png");
  expect(pixels(home.at("installed.png")).data.equals(picture.data)).toBe(true);

  await button(page, "Close").click();
  await button(page, "Album").click();
  await expect(page.locator(".album .card img.ready")).toBeVisible();
  await button(page, "Undo").click();
  await expect(page.getByText("Nothing here yet")).toBeVisible();
  expect(names(home)).toEqual([]);
  await button(page, "Redo").click();
  await expect(page.locator(".album .card")).toContainText("face");
  expect(names(home)).toEqual(["face"]);
  await page.locator(".album .card").click();
  await button(page, "Remove from the album").click();
  await expect(page.getByText("Nothing here yet")).toBeVisible();
  expect(names(home)).toEqual([]);
});

test("a name that is taken is replaced only on request, and with a warning", async ({ page, open, home }) => {
  home.blockcam("map", FACE, "--into", home.world, "--name", "face");
  await open(FACE, "--maps", "1x1", "--brightness", "0.5");
  const dialog = await chooseWorld(page);
  await expect(labelled(page, "Name")).toHaveValue("face 2");
  await labelled(dialog, "Maps across").fill("3");
  await expect(dialog).toContainText("Adds 3 new maps");
  await labelled(dialog, "Maps across").fill("1");
  await labelled(page, "Name").fill("face");
  await expect(dialog).toContainText("Replaces “face”");
});

test("a world that is open gets a plain message", async ({ page, open, home }) => {
  const game = spawn("python3", ["-c", HOLD_LOCK, path.join(home.world, "session.lock")]);
  try {
    await once(game.stdout, "data");
    await open(FACE);
    const dialog = await chooseWorld(page);
    await button(dialog, "Put in world").click();
    await expect(dialog).toContainText("This world is open in Minecraft");
  } finally {
    game.kill();
  }
  await once(game, "exit");
  expect(names(home)).toEqual([]);
  await button(page.getByRole("dialog"), "Put in world").click();
  await expect(page.getByRole("dialog", { name: "“face” is in your world" })).toBeVisible();
});

test("a wall is tried on a surface, and nothing is written", async ({ page, open, home }) => {
  await open(FACE, "--maps", "2x2");
  const before = fs.readdirSync(path.join(home.world, "data"));
  await chooseWorld(page);
  await button(page, "Try it on a wall").click();
  const world = labelled(page, "The world");
  await labelled(page, "Go to").fill("/tp @s 9.5 65 -3.5 90 0");
  await labelled(page, "Go to").press("Enter");
  await expect(world).toBeFocused();
  await expect(world).toHaveAttribute("aria-busy", "false");
  const bare = await world.screenshot();

  await world.press("Enter");
  await expect(page.getByText("look at the block at 4 66 -4")).toBeVisible();
  await expect.poll(async () => (await world.screenshot()).equals(bare)).toBe(false);
  await button(page, "Done").click();
  await expect(page.getByRole("dialog")).toContainText("Adds 4 new maps");
  expect(fs.readdirSync(path.join(home.world, "data"))).toEqual(before);
});
