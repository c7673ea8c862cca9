import { requestAdapter } from "../bench/node";
import { requestDevice } from "../src/networks/webgpu/device";

const adapter = await requestAdapter();
if (!adapter && process.env.CI) throw new Error("CI must have a WebGPU adapter: see .ci/run.");

/** Undefined where there is no adapter; the kernel tests then skip. */
export const device = adapter ? await requestDevice(adapter) : undefined;
