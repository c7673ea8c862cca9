import { transfer } from "comlink";
import type { Manifest } from "../../confignet/manifest";
import type { Frame } from "../../networks/frame";
import { type Latent, createPlan } from "../../networks/plan";
import type { Failure } from "../../networks/tfjs/backends";
import { TfjsGenerator } from "../../networks/tfjs/generator";
import { TfjsUNet } from "../../networks/tfjs/unet";
import type { FeatureMap, UNetSpec } from "../../networks/unet";
import { type Weights, decodeWeights } from "../../networks/weights";

/** Resolves to undefined if this device lacks the backend. */
export type StartTfjs = (backend: "webgl" | "wasm", evenSoftware: boolean) => Promise<Failure | undefined>;

/** The generator and the small networks on TensorFlow.js, as their worker offers them. */
export function createGeneratorService(startTfjs: StartTfjs) {
  let generator: TfjsGenerator;
  let failed: Promise<never>;
  const networks: TfjsUNet[] = [];
  return {
    /** Returns false if this device lacks the backend. */
    async start(
      backend: "webgl" | "wasm",
      evenSoftware: boolean,
      manifest: Manifest,
      weights: ArrayBuffer,
    ): Promise<boolean> {
      const started = await startTfjs(backend, evenSoftware);
      if (!started) return false;
      ({ failed } = started);
      generator = new TfjsGenerator(createPlan(manifest), decodeWeights(manifest.files.generator, weights));
      return true;
    },

    async draw(latent: Latent): Promise<Frame> {
      const { size, data } = await Promise.race([failed, generator.draw(latent)]);
      const frame = { size, data: data.slice() };
      return transfer(frame, [frame.data.buffer]);
    },

    override: (weights: Weights): void => generator.override(weights),

    /** Returns the index to run it by. */
    addUNet: (spec: UNetSpec, weights: Weights): number => networks.push(new TfjsUNet(spec, weights)) - 1,

    runUNet: (index: number, input: Float32Array, height: number, width: number): Promise<FeatureMap> =>
      Promise.race([failed, networks[index].run(input, height, width)]),
  };
}

export type GeneratorApi = ReturnType<typeof createGeneratorService>;
