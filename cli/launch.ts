import { existsSync } from "node:fs";
import type { Browser } from "playwright-core";
import type { BackendName } from "../src/render/scene";
import { findBrowser } from "./browser";

/** No host name resolves, so the browser can reach nothing but the command's own server. */
const OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
/** A headless browser leaves the GPU alone unless told. */
const GPU = ["--enable-gpu", "--enable-unsafe-webgpu"];
const LINUX_GPU = ["--enable-features=Vulkan", "--use-angle=vulkan", "--disable-vulkan-surface"];

function gpuFlags(backend?: BackendName): string[] {
  if (backend === "wasm") return [];
  if (process.platform !== "linux") return GPU;
  if (["/dev/dri", "/dev/nvidiactl"].some(existsSync)) return [...GPU, ...LINUX_GPU];
  return backend === "webgpu" ? ["--enable-unsafe-webgpu"] : [];
}

export async function launch(backend?: BackendName): Promise<Browser> {
  // Slow to load, and serving the editor does not need it.
  const { chromium } = await import("playwright-core");
  const executablePath = findBrowser() ?? [chromium.executablePath()].find(existsSync);
  if (!executablePath)
    throw new Error("This command needs Chrome, Chromium or Edge. Install one, or set MIEN_BROWSER to it.");
  // Chromium's sandbox refuses to run as root.
  const chromiumSandbox = process.getuid?.() !== 0;
  return chromium
    .launch({ executablePath, chromiumSandbox, args: [...OFFLINE, ...gpuFlags(backend)] })
    .catch((cause: Error) => {
      throw new Error(`Could not start the browser ${executablePath}: ${cause.message.split("\n")[0]}`, { cause });
    });
}
