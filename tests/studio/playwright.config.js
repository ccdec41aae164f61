import { defineConfig } from "@playwright/test";
import { browserOptions } from "./program.js";

export default defineConfig({
  outputDir: "../../target/studio-tests",
  // The program and the browser each want a core.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 720 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: browserOptions,
  },
});
