// Starts the program and finds the browser, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

export const ROOT = path.resolve(import.meta.dirname, "../..");

const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));

export const browserOptions = {
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-background-networking"],
};

export async function startStudio(program, words, options) {
  const all = ["studio", ...words, "--no-open", "--port", "0", "--json"];
  const child = spawn(program, all, { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const [line] = await once(createInterface(child.stdout), "line");
  const { url, error } = JSON.parse(line);
  if (!url) throw new Error(error);
  async function stop() {
    child.kill("SIGINT");
    await ended;
  }
  return { url, pid: child.pid, ended, stop };
}
