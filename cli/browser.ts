import { homedir } from "node:os";
import { posix, win32 } from "node:path";
import which from "which";

const COMMANDS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "microsoft-edge",
  "microsoft-edge-stable",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS = [
  "Google\\Chrome\\Application\\chrome.exe",
  "Chromium\\Application\\chrome.exe",
  "Microsoft\\Edge\\Application\\msedge.exe",
];

/** Where installers put each browser, for everyone or for one user. */
function installedPaths({ platform, env }: NodeJS.Process): string[] {
  if (platform === "darwin") {
    const folders = ["/Applications", posix.join(homedir(), "Applications")];
    return MAC_APPS.flatMap((app) => folders.map((folder) => `${folder}/${app}.app/Contents/MacOS/${app}`));
  }
  if (platform !== "win32") return [];
  const folders = [env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA].filter((each) => each !== undefined);
  return WINDOWS_PROGRAMS.flatMap((program) => folders.map((folder) => win32.join(folder, program)));
}

/** The browser that `MIEN_BROWSER` names, or an installed Chrome, Chromium or Edge. */
export const findBrowser = (): string | undefined =>
  process.env.MIEN_BROWSER ||
  [...installedPaths(process), ...COMMANDS]
    .map((name) => which.sync(name, { nothrow: true }))
    .find((path) => path !== null);
