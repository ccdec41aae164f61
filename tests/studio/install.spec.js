import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { button, converted, download, expect, FACE, labelled, pixels, saved, test } from "./fixtures.js";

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

/** A stand-in for a server's RCON port, on loopback. */
async function listen(commands) {
  const server = net.createServer((link) =>
    link.on("data", (packet) => {
      if (packet.readInt32LE(8) === 2) commands.push(packet.toString("utf8", 12, packet.length - 2));
      link.write(Buffer.concat([Buffer.from([10, 0, 0, 0]), packet.subarray(4, 8), Buffer.alloc(6)]));
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

test("an open world takes a live picture, which is kept up to date and undone", async ({
  page,
  open,
  home,
}) => {
  const commands = [];
  const server = await listen(commands);
  const properties = path.join(home.world, "../server.properties");
  const rcon = `enable-rcon=true\nrcon.port=${server.address().port}\nrcon.password=x`;
  fs.writeFileSync(properties, `level-name=${path.basename(home.world)}\n${rcon}`);
  const game = spawn("python3", ["-c", HOLD_LOCK, path.join(home.world, "session.lock")]);
  try {
    await once(game.stdout, "data");
    await open(FACE, "--maps", "2x2");
    const dialog = await chooseWorld(page);
    await labelled(dialog, "The world is open").check();
    await labelled(dialog, "Keep it up to date").selectOption("10m");
    await expect(dialog).toContainText("9 MB of memory a day");
    expect(commands).toEqual([]);
    await button(dialog, "Put in world").click();
    await expect(page.getByText("The server has been told.")).toBeVisible();
    await button(page, "Close").click();
    await expect(labelled(page, "Jobs")).toContainText("Taken 1 time so far");
    await expect.poll(() => commands.at(-1)).toBe("scoreboard players set #face.2x2 blockcam.map 400000000");
    expect(commands[0]).toBe("minecraft:reload");
    await button(page, "Stop").click();
    await expect(button(page, "Stop")).toBeHidden();

    fs.rmSync(properties);
    await button(page, "Album").click();
    await button(page, "Undo").click();
    await expect(page.getByRole("dialog", { name: "One more step" })).toContainText("/reload");
    expect(names(home)).toEqual([]);
  } finally {
    game.kill();
    server.close();
  }
});

test("a bundle is the one that the command makes, with its caption", async ({ page, open, home }) => {
  await open(FACE, "--maps", "1x1");
  await page.getByText("More", { exact: true }).click();
  await labelled(page, "Caption").fill("Smile");
  await page.keyboard.press("Enter");
  await converted(page);
  await button(page, "Download").click();
  await page.getByRole("button", { name: /^Bundle/ }).click();
  await labelled(page, "Name in the game").fill("Front Hall");
  await labelled(page, "The server’s Minecraft version").fill("26.1");
  const zip = await saved(page, home, button(page.getByRole("dialog"), "Download"));
  home.blockcam("map", FACE, "--caption", "Smile", "--game-version", "26.1", "--bundle", "Front Hall.zip");
  expect(fs.readFileSync(zip).equals(fs.readFileSync(home.at("Front Hall.zip")))).toBe(true);
});
