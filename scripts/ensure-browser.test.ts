import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { beforeEach, expect, test, vi } from "vitest";
import which from "which";
import { findBrowser } from "../cli/browser";
import { ensureBrowser } from "./ensure-browser";

vi.mock("node:child_process", async (original) => ({ ...(await original()), execFileSync: vi.fn() }));

const install = (path) => vi.spyOn(which, "sync").mockImplementation((name) => (name === path ? path : null));

beforeEach(() => {
  vi.stubEnv("MIEN_BROWSER", "");
  return () => {
    vi.unstubAllGlobals();
    vi.restoreAllMocks();
    execFileSync.mockReset();
  };
});

test.each([
  ["win32", "C:\\Users\\Ann\\AppData\\Local\\Google\\Chrome\\Application\\chrome.exe"],
  ["win32", "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe"],
  ["win32", "C:\\Users\\Ann\\AppData\\Local\\Microsoft\\Edge\\Application\\msedge.exe"],
  ["darwin", "/Applications/Chromium.app/Contents/MacOS/Chromium"],
  ["linux", "chromium"],
])("on %s, finds %s", (platform, path) => {
  const env = { LOCALAPPDATA: "C:\\Users\\Ann\\AppData\\Local", "PROGRAMFILES(X86)": "C:\\Program Files (x86)" };
  vi.stubGlobal("process", { ...process, platform, env });
  install(path);
  expect(findBrowser()).toBe(path);
});

test("Chromium is downloaded only where there is no browser", () => {
  const downloaded = vi.spyOn(chromium, "executablePath").mockReturnValue(process.execPath);
  install(undefined);
  expect(ensureBrowser()).toBe(process.execPath);
  downloaded.mockReturnValue("absent/chrome");
  install("chromium");
  expect(ensureBrowser()).toBe("chromium");
  expect(execFileSync).not.toHaveBeenCalled();

  install(undefined);
  expect(ensureBrowser()).toBe("absent/chrome");
  const [script, ...args] = execFileSync.mock.calls[0][1];
  expect([existsSync(script), args]).toEqual([true, ["install", "--no-shell", "chromium"]]);
  execFileSync.mockImplementation(() => {
    throw new Error("offline");
  });
  expect(ensureBrowser).toThrow("set MIEN_BROWSER");
});
