import fs from "node:fs";
import path from "node:path";
import {
  button,
  converted,
  copiedCommand,
  download,
  drag,
  errorBeside,
  expect,
  FACE,
  labelled,
  middle,
  PHOTO,
  pixels,
  radio,
  shown,
  test,
} from "./fixtures.js";

async function materials(page, home) {
  await converted(page);
  const lines = fs
    .readFileSync(await download(page, home, "Material list"), "utf8")
    .trim()
    .split(/\r?\n/);
  return lines.slice(1).join("\n");
}

test("each control changes the result, and the command gives the same", async ({ page, open, home }) => {
  await open(PHOTO);
  await converted(page);
  const preview = labelled(page, "Map art preview");
  for (const change of [
    () => labelled(page, "Maps across").fill("3"),
    () =>
      radio(page, "Photo")
        .check()
        .then(() => labelled(page, "Dither strength").fill("0.5")),
    () => labelled(page, "Brightness").fill("1.2"),
    () => radio(page, "Drawing").check(),
  ]) {
    const before = await shown(preview);
    await change();
    await converted(page);
    expect(await shown(preview)).not.toBe(before);
  }
  const file = await download(page, home, "Picture");
  expect([pixels(file).width, pixels(file).height]).toEqual([384, 256]);
  const command = await copiedCommand(page);
  expect(command).toContain("--style drawing --dither-strength 0.5 --brightness 1.2");
  home.bash(command);
  expect(pixels(home.at(path.basename(file))).data.equals(pixels(file).data)).toBe(true);
});

test("the crop box is dragged", async ({ page, open }) => {
  await open(PHOTO);
  await radio(page, "Crop").check();
  await drag(page, await middle(labelled(page, "Crop corner, bottom right")), [-200, -40]);
  await drag(page, await middle(labelled(page, "Crop box")), [60, 0]);
  const [left, top, width, height] = (await copiedCommand(page))
    .match(/--crop '?([\d,]+)/)[1]
    .split(",")
    .map(Number);
  const whole = pixels(PHOTO);
  expect([left > 0, top, left + width < whole.width, height < whole.height]).toEqual([true, 0, true, true]);
});

test("a build keeps to its height and its blocks, and its files agree", async ({ page, open, home }) => {
  await open(FACE, "--maps", "1x1");
  await expect(page.getByText("Taken for a drawing.")).toBeVisible();
  await radio(page, "Blocks to build").check();
  await radio(page, "Shape").check();
  await labelled(page, "Height limit").fill("6");
  await labelled(page, "Where you will build").fill("1000, -300");
  await page.keyboard.press("Enter");
  await expect(page.getByText("corner at x 960, z -321")).toBeVisible();
  await radio(page, "Blocks").check();
  await labelled(page, "Set of blocks").selectOption("wool");
  await converted(page);

  const preview = labelled(page, "Map art preview");
  const [x, y] = await middle(preview);
  await page.mouse.move(x + 60, y);
  await expect(page.locator(".readout")).toHaveText(/ wool · height [1-6] /);

  const schematic = await download(page, home, "Litematica schematic");
  const { size, blocks } = home.blockcam("info", schematic);
  expect(size[1]).toBeLessThanOrEqual(6);
  await expect(labelled(page, "Summary")).toContainText(`${blocks.toLocaleString("en")} blocks`);
  home.blockcam("paint", schematic, "-o", "painted.png");
  const picture = pixels(await download(page, home, "Picture"));
  expect(pixels(home.at("painted.png")).data.equals(picture.data)).toBe(true);
  expect(fs.readFileSync(await download(page, home, "Building guide"), "utf8")).toMatch(/wool/);
});

test("blocks are chosen by colour, and a stock limits them", async ({ page, open, home }) => {
  await open(FACE, "--maps", "1x1");
  await radio(page, "Blocks to build").check();
  await radio(page, "Blocks").check();
  await labelled(page, "Set of blocks").selectOption("wool");
  expect(await materials(page, home)).toContain("black_wool");
  await button(page, "Black concrete").click();
  await expect(labelled(page, "Set of blocks")).toHaveValue("own");
  const own = await materials(page, home);
  expect([own.includes("black_concrete"), own.includes("black_wool")]).toEqual([true, false]);

  await page.getByText("Limit to what you own").click();
  const stock = labelled(page, "Your stock");
  await stock.fill("black concrete, lots");
  await stock.blur();
  await expect(errorBeside(stock)).toContainText("line 1");
  await stock.fill("black concrete, 20");
  await stock.blur();
  await expect(errorBeside(stock)).toBeHidden();
  await radio(page, "Materials").check();
  const row = page.getByRole("row").filter({ hasText: "Black concrete" });
  await expect
    .poll(async () => Number(await row.getByRole("cell").last().textContent()))
    .toBeLessThanOrEqual(20);
});

test("the staircase turns in 3D", async ({ page, open }) => {
  await open(PHOTO, "--maps", "1x1");
  await radio(page, "Blocks to build").check();
  await radio(page, "3D").check();
  const model = labelled(page, "Staircase in 3D");
  await expect(model).toHaveAttribute("aria-busy", "false");
  const opaqueShare = await model.evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, at) => at % 4 === 3 && value > 0).length / (data.length / 4);
  });
  expect(opaqueShare).toBeGreaterThan(0.1);
  const before = await shown(model);
  await drag(page, await middle(model), [120, 0]);
  await expect(model).toHaveAttribute("aria-busy", "false");
  expect(await shown(model)).not.toBe(before);
});
