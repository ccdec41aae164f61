import fs from "node:fs";
import {
  button,
  copiedCommand,
  download,
  expect,
  FACE,
  labelled,
  POSE,
  pick,
  saved,
  sharpViewfinder,
  shown,
  test,
} from "./fixtures.js";

const PATH = "-12 78 16 -146 25\n14 76 14 140 20\n12 80 -16 40 30\n";

test.beforeEach(async ({ page, open, home }) => {
  await open(home.world, ...POSE);
  await button(page, "Film").click();
  await sharpViewfinder(page);
  fs.writeFileSync(home.at("flight.txt"), PATH);
});

const savedLines = async (page, home) =>
  fs.readFileSync(await saved(page, home, button(page, "Save the path")), "utf8").match(/^\d.*/gm);

test("keyframes are added, retimed and reordered, and become a film", async ({ page, home }) => {
  await button(page, "Add keyframe").click();
  await page.keyboard.press("d", { delay: 400 });
  await page.keyboard.press("k");
  await labelled(page, "Seconds to keyframe 2").fill("0.5");
  await page.keyboard.press("Enter");
  await expect(page.getByText("0.0 / 0.5 s")).toBeVisible();
  await button(page, "Move keyframe 1 later").click();
  const lines = await savedLines(page, home);
  expect(lines).toHaveLength(2);
  expect(lines[1]).toBe("0.50s /execute in minecraft:overworld run tp @s -12.00 78.00 16.00 -146.00 25.00");

  await button(page, "Frame").click();
  await labelled(page, "Film size").selectOption("320x180");
  const film = fs.readFileSync(await download(page, home, "GIF"));
  expect([film.toString("latin1", 0, 6), film.readUInt16LE(6), film.readUInt16LE(8)]).toEqual([
    "GIF89a",
    320,
    180,
  ]);

  const command = await copiedCommand(page, "GIF");
  fs.copyFileSync(await saved(page, home, page.getByRole("dialog").getByRole("link")), home.at("path.txt"));
  expect(JSON.parse(home.bash(`${command} --json`)).frames).toBe(11);
  const made = fs.readdirSync(home.at()).find((name) => name.endsWith(".gif"));
  expect(fs.readFileSync(home.at(made)).equals(film)).toBe(true);
});

test("a path file opens, scrubs and plays, and survives a reload", async ({ page, home }) => {
  await pick(page, button(page, "Open a path"), home.at("flight.txt"));
  await expect(page.locator(".keyframe")).toHaveCount(3);
  const first = await shown(await sharpViewfinder(page));
  const scrubber = labelled(page, "Time in the film");
  await scrubber.fill("5");
  expect(await shown(await sharpViewfinder(page))).not.toBe(first);
  await button(page, "Play").click();
  await expect(scrubber).toHaveValue(String(Number(await scrubber.getAttribute("max"))));

  const lines = await savedLines(page, home);
  expect(lines[2]).toMatch(/12.00 80.00 -16.00 40.00 30.00$/);
  await page.reload();
  expect(await savedLines(page, home)).toEqual(lines);
});

test("a faulty path names its line", async ({ page, home }) => {
  fs.writeFileSync(home.at("flight.txt"), `${PATH}onwards\n`);
  await pick(page, button(page, "Open a path"), home.at("flight.txt"));
  await expect(labelled(page, "Timeline").getByRole("alert")).toContainText("flight.txt, line 4");
});

test("a long job shows its progress, leaves the viewfinder free, and can be cancelled", async ({
  page,
  home,
}) => {
  fs.writeFileSync(home.at("flight.txt"), "0s -12 78 16 -146 25\n500s 14 76 14 140 20\n");
  await pick(page, button(page, "Open a path"), home.at("flight.txt"));
  await expect(button(page, "Play")).toBeEnabled();
  await button(page, "Download").click();
  await page.getByRole("button", { name: /^GIF/ }).click();
  const bar = page.getByRole("progressbar", { name: "GIF" });
  await expect(bar).toHaveAttribute("value", /^0\.0/);

  const before = await shown(await sharpViewfinder(page));
  await page.keyboard.press("w", { delay: 400 });
  expect(await shown(await sharpViewfinder(page))).not.toBe(before);
  await page.reload();
  await button(page, "Cancel").click();
  await expect(bar).toBeHidden();
  const files = () => fs.readdirSync(home.at("tmp"), { recursive: true });
  await expect.poll(() => files().filter((name) => name.includes("gif"))).toEqual([]);
});

test("a folder of backups becomes a timelapse that fits a limit", async ({ page, home }) => {
  for (const day of [1, 2, 3]) fs.cpSync(home.world, home.at(`backups/2026-03-0${day}`), { recursive: true });
  await button(page, "Frame").click();
  await labelled(page, "Film size").selectOption("320x180");
  await labelled(page, "Rest at the end").fill("1");
  await labelled(page, "Caption").fill("{date}");
  await pick(page, button(page, "Add a logo…"), FACE);
  await button(page, "Remove the logo").click();
  await button(page, "Timelapse of backups…").click();
  await expect(labelled(page, "Folder")).not.toHaveValue("");
  await labelled(page, "Folder").fill(home.at("tmp"));
  await button(page, "Choose this folder").click();
  await expect(page.getByRole("dialog")).toContainText("two backups");
  await labelled(page, "Folder").fill(home.at("backups"));
  await button(page, "Choose this folder").click();
  await expect(page.getByText("shows the 3 backups")).toBeVisible();

  await button(page, "Download").click();
  await page.getByRole("button", { name: /^Small GIF/ }).click();
  await labelled(page, "Size limit in MB").fill("2");
  const film = await saved(page, home, button(page.getByRole("dialog"), "Download"));
  expect(home.blockcam("animate", film, "-o", "{frame}.png").frames).toBe(3);
  const command = await copiedCommand(page, "Small GIF");
  for (const part of ["backups", "{date}", "--hold", "2MB"]) expect(command).toContain(part);
  await labelled(page, "What").selectOption("MP4 video");
  await expect(labelled(page, "Command")).toContainText(".mp4");
});
