import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";
import { findBrowser } from "../cli/browser";

/** An installed browser, or else Playwright's Chromium, which is downloaded the first time. */
export function ensureBrowser(): string {
  const [installed, path] = [findBrowser(), chromium.executablePath()];
  if (installed || existsSync(path)) return installed ?? path;
  const playwright = join(dirname(createRequire(import.meta.url).resolve("playwright-core/package.json")), "cli.js");
  try {
    execFileSync(process.execPath, [playwright, "install", "--no-shell", "chromium"], { stdio: "inherit" });
  } catch (cause) {
    throw new Error("Chromium could not be downloaded. Install Chrome, or set MIEN_BROWSER to a browser.", { cause });
  }
  return path;
}
