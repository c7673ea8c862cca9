import { defineConfig } from "@playwright/test";
import { ensureBrowser } from "./scripts/ensure-browser";

const PORT = Number(process.env.MIEN_TEST_PORT ?? 4179);

export default defineConfig({
  testDir: "e2e",
  outputDir: `test-results/${PORT}`,
  globalSetup: "./e2e/support/setup.ts",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}/`,
    viewport: { width: 1280, height: 800 },
    serviceWorkers: "block",
    launchOptions: { executablePath: ensureBrowser() },
  },
  webServer: { command: `node cli/dist/mien.js --no-open --port ${PORT}`, port: PORT },
});
