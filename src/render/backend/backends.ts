import type { Connection } from "../../base/connect";
import type { Manifest } from "../../confignet/manifest";
import { framePixels } from "../../networks/frame";
import type { Generator } from "../../networks/plan";
import type { UNet, UNetSpec } from "../../networks/unet";
import { isSoftware, precisionFor } from "../../networks/webgpu/device";
import { WgslUNet } from "../../networks/webgpu/unet";
import { type Weights, decodeWeights } from "../../networks/weights";
import type { BackendName } from "../scene";
import type { GeneratorApi } from "./generator-service";
import { type Gpu, startGpu } from "./gpu";
import type { SelfTest } from "./self-test";

export interface Backend {
  name: BackendName;
  generator: Generator;
  createUNet(spec: UNetSpec, weights: Weights): Pick<UNet, "run">;
  gpu?: Gpu;
}

interface Setup {
  manifest: Manifest;
  weights: ArrayBuffer;
  /** Whether to take a backend that the device has only in software. */
  forced: boolean;
  selfTest: SelfTest;
  /** Whether the GPU's best tilings may be stored. */
  cache: boolean;
  connectGenerator(): Connection<GeneratorApi>;
}

async function startWgsl({ manifest, weights, forced, selfTest, cache }: Setup): Promise<Backend | undefined> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter || (isSoftware(adapter) && !forced)) return undefined;
  const gpu = await startGpu(adapter, manifest, decodeWeights(manifest.files.generator, weights), selfTest, cache);
  const generator: Generator = {
    draw: (latent) => gpu.finish(() => gpu.generator.draw(latent)),
    override: (refined) => gpu.finish(() => gpu.generator.override(refined)),
    dispose: () => gpu.device.destroy(),
  };
  const createUNet: Backend["createUNet"] = (spec, weights) => {
    const network = new WgslUNet(gpu.device, spec, weights, precisionFor(adapter));
    return { run: (...input) => gpu.finish(() => network.run(...input)) };
  };
  return { name: "webgpu", generator, createUNet, gpu };
}

async function startTfjs(
  name: "webgl" | "wasm",
  { manifest, weights, forced, selfTest, connectGenerator }: Setup,
): Promise<Backend | undefined> {
  const { call, close } = connectGenerator();
  const generator: Generator = {
    draw: (latent) => call((api) => api.draw(latent)),
    override: (refined) => call((api) => api.override(refined)),
    dispose: close,
  };
  const createUNet: Backend["createUNet"] = (spec, weights) => {
    const added = call((api) => api.addUNet(spec, weights));
    return { run: (...input) => added.then((index) => call((api) => api.runUNet(index, ...input))) };
  };
  let backend: Backend | undefined;
  try {
    if (!(await call((api) => api.start(name, forced, manifest, weights)))) return undefined;
    if (name === "webgl") {
      const frame = await generator.draw(selfTest.latent);
      selfTest.check(() => framePixels(frame));
    }
    return (backend = { name, generator, createUNet });
  } finally {
    if (!backend) close();
  }
}

/** Undefined if the device lacks the backend. Rejects if it has it, and it fails. */
export const startBackend = (name: BackendName, setup: Setup): Promise<Backend | undefined> =>
  name === "webgpu" ? startWgsl(setup) : startTfjs(name, setup);
