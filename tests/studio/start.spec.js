import fs from "node:fs";
import { button, converted, expect, FACE, labelled, PHOTO, pick, sharpViewfinder, test } from "./fixtures.js";

async function hand(page, type, name, bytes) {
  await page.evaluate(
    ([type, name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      const event =
        type === "drop"
          ? new DragEvent(type, { dataTransfer: data })
          : new ClipboardEvent(type, { clipboardData: data });
      dispatchEvent(event);
    },
    [type, name, [...bytes]],
  );
}

test("the launcher's world has a picture, and opens", async ({ page, open }) => {
  await open();
  const card = page.locator(".card", { hasText: "played" });
  await expect(card.locator("canvas.ready")).toBeVisible();
  await card.click();
  await sharpViewfinder(page);
});

test("without a game, the sample world is one click away", async ({ page, open, home }) => {
  fs.rmSync(home.at(".minecraft"), { recursive: true });
  await open();
  await expect(page.getByText("No Minecraft worlds were found")).toBeVisible();
  await page.getByRole("button", { name: /^Sample world/ }).click();
  await sharpViewfinder(page);
});

test("what is browsed to is among the recent ones, and its name stays text", async ({ page, open, home }) => {
  const name = "<img src=x onerror=alert(1)>";
  fs.mkdirSync(home.at("Art"));
  fs.copyFileSync(PHOTO, home.at("Art", `${name}.png`));
  await open();
  await page.getByRole("button", { name: /^Browse/ }).click();
  await button(page, "Art").click();
  await button(page, `${name}.png`).click();
  await converted(page);
  await page.getByTitle("Open something else").click();
  await expect(page.locator(".card strong", { hasText: name })).toBeVisible();
});

test("a picture can be dropped, pasted or chosen", async ({ page, open }) => {
  await open();
  await pick(page, page.getByRole("button", { name: /^Make map art/ }), FACE);
  await expect(page).toHaveTitle(/^face/);
  for (const type of ["drop", "paste"]) {
    await hand(page, type, `${type}.png`, fs.readFileSync(PHOTO));
    await expect(page).toHaveTitle(new RegExp(`^${type}`));
    await converted(page);
    await expect(labelled(page, "Summary")).toContainText("2 × 1 maps");
  }
});

test("a damaged file gets a plain message, and the work stays", async ({ page, open }) => {
  await open(FACE);
  await converted(page);
  await hand(page, "drop", "cut.png", fs.readFileSync(PHOTO).subarray(0, 3000));
  await expect(page.locator(".notice.fault")).toContainText(/^Cannot read cut\.png/);
  await expect(page).toHaveTitle(/^face/);
});

test("Quit stops the program, and leaves no files", async ({ page, open, home }) => {
  const studio = await open();
  await expect(page.locator(".card", { hasText: "to try things in" }).locator(".ready")).toBeVisible();
  expect(fs.readdirSync(home.at("tmp"))).toHaveLength(1);
  await button(page, "Quit").click();
  await expect(page.getByRole("dialog", { name: "The studio has stopped" })).toBeVisible();
  expect((await studio.ended)[0]).toBe(0);
  expect(fs.readdirSync(home.at("tmp"))).toEqual([]);
});
