// The TensorFlow.js generator blocks for a whole frame, so it has a thread of its own and previews go on meanwhile.
import { expose, transfer } from "comlink";
import type { Manifest } from "../../confignet/manifest";
import type { Frame } from "../../networks/frame";
import { type Latent, createPlan } from "../../networks/plan";
import { type Failure, requestWebgl, startWasm, startWebgl } from "../../networks/tfjs/backends";
import { TfjsGenerator } from "../../networks/tfjs/generator";
import { type Weights, decodeWeights } from "../../networks/weights";

let generator: TfjsGenerator;
let failure: Failure;

const api = {
  /** Returns false if this device lacks the backend. */
  async start(
    backend: "webgl" | "wasm",
    evenSoftware: boolean,
    manifest: Manifest,
    weights: ArrayBuffer,
  ): Promise<boolean> {
    const gl = backend === "webgl" ? requestWebgl(evenSoftware) : undefined;
    if (backend === "webgl" && !gl) return false;
    failure = await (gl ? startWebgl(gl) : startWasm());
    generator = new TfjsGenerator(createPlan(manifest), decodeWeights(manifest.files.generator, weights));
    return true;
  },

  async draw(latent: Latent): Promise<Frame> {
    const { size, data } = await Promise.race([failure.failed, generator.draw(latent)]);
    const frame = { size, data: data.slice() };
    return transfer(frame, [frame.data.buffer]);
  },

  override: (weights: Weights): void => generator.override(weights),
};

export type GeneratorApi = typeof api;
expose(api);
