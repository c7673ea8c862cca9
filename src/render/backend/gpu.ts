import { get, set } from "idb-keyval";
import type { Manifest } from "../../confignet/manifest";
import type { Theta } from "../../confignet/parameters";
import { readBitmap } from "../../image/canvas";
import { framePixels } from "../../networks/frame";
import { allLayers, createPlan } from "../../networks/plan";
import {
  checked,
  describeAdapter,
  isSoftware,
  precisionFor,
  requestDevice,
  workDone,
} from "../../networks/webgpu/device";
import { WgslGenerator } from "../../networks/webgpu/generator";
import type { Tilings } from "../../networks/webgpu/graph";
import { candidates } from "../../networks/webgpu/tiling";
import { tune } from "../../networks/webgpu/tuning";
import type { Weights } from "../../networks/weights";
import { GpuPainter, type GpuPixels } from "../paint/gpu-painter";
import type { SelfTest } from "./self-test";

/** A WebGPU device, and all that draws on it. */
export interface Gpu {
  device: GPUDevice;
  generator: WgslGenerator;
  painter: GpuPainter;
  present(pixels: GpuPixels, tone: Theta, colorSpace: PredefinedColorSpace): ImageBitmap;
  /** Runs GPU work to its end, and rejects if any of it failed. */
  finish<T>(work: () => T | Promise<T>): Promise<T>;
  /** Where this device has not been timed yet: times it, and returns a generator with its best tilings. */
  retune?: (idle: () => Promise<void>) => Promise<WgslGenerator>;
}

function finisher(device: GPUDevice): Gpu["finish"] {
  let failure: string | undefined;
  void device.lost.then(({ message }) => (failure = `The GPU was lost. ${message}`));
  device.addEventListener("uncapturederror", ({ error }) => (failure = error.message));
  return async (work) => {
    // Whatever `work` throws on a lost device, the loss is the cause.
    const [result] = await Promise.all([checked(device, work), workDone(device)]).finally(() => {
      if (failure) throw new Error(failure);
    });
    return result;
  };
}

function presenter(device: GPUDevice, painter: GpuPainter, format: GPUTextureFormat): Gpu["present"] {
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext("webgpu");
  if (!context) throw new Error("The browser refused a WebGPU canvas.");
  return (pixels, tone, colorSpace) => {
    const { width, height } = pixels;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    // The context is asked, because Firefox unconfigures it whenever its bitmap is taken.
    if (context.getConfiguration()?.colorSpace !== colorSpace)
      context.configure({ device, colorSpace, format, alphaMode: "premultiplied" });
    painter.present(pixels, tone, context.getCurrentTexture());
    return canvas.transferToImageBitmap();
  };
}

/** Rejects unless the test picture comes out right, both as it is read back and as it is sent to the screen. */
export async function startGpu(
  adapter: GPUAdapter,
  manifest: Manifest,
  weights: Weights,
  selfTest: SelfTest,
  cache: boolean,
): Promise<Gpu> {
  const plan = createPlan(manifest);
  const precision = precisionFor(adapter);
  // The candidates are in the key, so a release that changes them times the device again.
  const key = `tilings/${JSON.stringify([describeAdapter(adapter.info), manifest.id, precision, allLayers(plan).map(candidates)])}`;
  const remembered = cache ? await get<Tilings>(key).catch(() => undefined) : undefined;
  const store = async (tilings: Tilings): Promise<unknown> => cache && set(key, tilings).catch(() => undefined);
  const device = await requestDevice(adapter);
  const finish = finisher(device);

  async function testedGenerator(tilings?: Tilings): Promise<WgslGenerator> {
    const generator = await WgslGenerator.create(device, plan, weights, precision, tilings);
    try {
      const frame = await finish(() => generator.draw(selfTest.latent));
      selfTest.check(() => framePixels(frame));
      return generator;
    } catch (error) {
      generator.dispose();
      // Tilings that draw wrongly must not cost every later visit its GPU.
      if (tilings) await store({});
      throw error;
    }
  }

  const retune: Gpu["retune"] = async (idle) => {
    const tilings = await tune(device, plan, weights, precision, idle);
    const generator = await testedGenerator(tilings);
    await store(tilings);
    return generator;
  };

  try {
    const format = navigator.gpu.getPreferredCanvasFormat();
    const [generator, painter] = await Promise.all([testedGenerator(remembered), GpuPainter.create(device, format)]);
    const present = presenter(device, painter, format);
    const shown = await finish(() => present(generator.pixels, {}, "srgb"));
    selfTest.check(() => readBitmap(shown, "srgb"));
    shown.close();
    return {
      device,
      generator,
      painter,
      present,
      finish,
      retune: remembered || isSoftware(adapter) ? undefined : retune,
    };
  } catch (error) {
    device.destroy();
    throw error;
  }
}
