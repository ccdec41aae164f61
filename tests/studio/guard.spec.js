import fs from "node:fs";
import http from "node:http";
import { converted, expect, FACE, PHOTO, test } from "./fixtures.js";

const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

function status(url, options = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    const answered = (response) => {
      resolve(response.statusCode);
      request.destroy();
    };
    const request = http.request(url, options, answered).on("upgrade", answered).on("error", reject);
    request.end(body);
  });
}

const post = (page, route, body) =>
  page.evaluate(
    async ([route, body]) => {
      const headers = { "content-type": "application/json" };
      return (await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body) })).text();
    },
    [route, body],
  );

test("only its own page at the secret address is let in", async ({ open }) => {
  const { url } = await open();
  const { origin, port } = new URL(url);
  const elsewhere = "http://localhost:1";
  const asking = (headers) => ({ method: "POST", headers });
  for (const [expected, address, options] of [
    [200, url],
    [403, `${origin}/`],
    [403, `${origin}/main.js`],
    [403, `${url.slice(0, -2)}/`],
    [403, url, { headers: { host: `example.org:${port}` } }],
    [200, `${url}api/hello`, asking({ origin })],
    [403, `${url}api/hello`, asking({})],
    [403, `${url}api/hello`, asking({ origin: elsewhere })],
    [403, `${origin}/api/hello`, asking({ origin })],
    [101, `${url}api/frames`, { headers: { ...UPGRADE, origin } }],
    [403, `${url}api/frames`, { headers: { ...UPGRADE, origin: elsewhere } }],
    [403, `${url}api/frames`, { headers: UPGRADE }],
    [404, `${url}..%2Fmod.rs`],
  ]) {
    expect(await status(address, options), `${address} ${JSON.stringify(options)}`).toBe(expected);
  }
});

test("a job reads only what was chosen, and writes only into its own folder", async ({
  page,
  open,
  home,
}) => {
  await open(FACE);
  await converted(page);
  for (const [command, settings] of [
    ["render", { source: PHOTO }],
    ["render", { source: FACE, assets: [PHOTO] }],
    ["schematic", { source: FACE, stock: PHOTO }],
    ["schematic", { source: FACE, blocks: PHOTO }],
    ["map", { source: FACE, into: home.world }],
  ]) {
    const order = { shot: { command, settings }, label: {} };
    expect(await post(page, "tasks/start", order)).toContain("was not opened in this studio");
  }
  expect(await post(page, "album/undo", { path: home.world })).toContain("was not opened in this studio");

  const shot = { command: "render", settings: { source: FACE, output: home.at("stray.png") } };
  await post(page, "tasks/start", { shot, label: {} });
  await expect.poll(() => post(page, "tasks", {})).toContain('"files"');
  expect(fs.existsSync(home.at("stray.png"))).toBe(false);
});

test("an upload over the limit is refused", async ({ open }) => {
  const { url } = await open();
  const options = { method: "POST", headers: { origin: new URL(url).origin } };
  const send = (bytes) => status(`${url}api/upload?path=a.png`, options, Buffer.alloc(bytes));
  expect(await send(3 << 20)).toBe(200);
  expect(await send((128 << 20) + 1)).toBe(413);
});

test("the page can load nothing from elsewhere", async ({ page, open }) => {
  const { url } = await open();
  const policy = (await page.request.get(url)).headers()["content-security-policy"];
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/unsafe|\*|https?:/);
});
