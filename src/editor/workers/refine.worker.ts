// Fine-tunes one face and is then closed, which is the only way to give wasm memory back. On a thread of its own,
// a long step delays neither a drag nor the choice of another face.
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { expose } from "comlink";
import type { Checkpoint } from "../../base/download";
import type { ModelSource } from "../../confignet/files";
import { RealEncoder } from "../../confignet/real-encoder";
import { REFINE_STEPS, type RefineTarget, createRefiner } from "../../confignet/refine";
import { type Refinement, packRefinement } from "../../confignet/refinement";
import { createPlan } from "../../networks/plan";
import { startWasm, startWebgpu } from "../../networks/tfjs/backends";
import { fetchWeights } from "../../networks/weights";

/** The first step also compiles, so the pace is judged on the second. */
const PACE_STEP = 1;

const api = {
  /** Gives up, returning undefined, once it is clear that the steps would take longer than `mostSeconds`. */
  async refine(
    source: ModelSource,
    target: RefineTarget,
    onGpu: boolean,
    mostSeconds: number,
    checkpoint: Checkpoint,
  ): Promise<Refinement | undefined> {
    const { failed } = await (onGpu ? startWebgpu() : startWasm());
    const { manifest } = source;
    const { generator, realEncoder } = manifest.files;
    const [weights, encoderWeights] = await Promise.all(
      [generator, realEncoder].map((file) => fetchWeights(source, file)),
    );
    const encoder = new RealEncoder(encoderWeights, manifest.generator.slope);
    const refiner = createRefiner(createPlan(manifest), weights, encoder, target, onGpu ? "all" : "biases");
    const losses: number[] = [];
    for (let step = 0; step < REFINE_STEPS; step++) {
      await checkpoint(step / REFINE_STEPS);
      const began = performance.now();
      losses.push(await Promise.race([failed, refiner.step()]));
      if (step === PACE_STEP && ((performance.now() - began) / 1000) * REFINE_STEPS > mostSeconds) return undefined;
    }
    if (losses[REFINE_STEPS - 1] >= losses[0])
      throw new Error("Refining did not improve this face, so it is as it was.");
    const result = await Promise.race([failed, refiner.result()]);
    return packRefinement(result.z, result.weights);
  },
};

export type RefineApi = typeof api;
expose(api);
