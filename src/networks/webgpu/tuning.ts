import type { Weights } from "../weights";
import { type Layer, type Plan, allLayers } from "../plan";
import { type Precision, workDone } from "./device";
import type { Tilings } from "./graph";
import { type Kernel, submit } from "./kernel";
import { Resources } from "./resources";
import { createActivation, layerSteps } from "./steps";
import { type Tiling, candidates } from "./tiling";

/** Long beside the clock's step, which is 1 ms in Safari and Firefox, and too short to be felt if a drag begins. */
const BATCH_MS = 16;
const MOST_RUNS = 1024;
const ROUNDS = 2;
/** A tiling replaces the default only if it takes less than this share of its time. A smaller gain may be noise. */
const CLEAR_WIN = 0.9;

type Idle = () => Promise<void>;

async function time(device: GPUDevice, kernel: Kernel, runs: number): Promise<number> {
  await workDone(device);
  const start = performance.now();
  submit(device, Array<Kernel>(runs).fill(kernel));
  await workDone(device);
  return performance.now() - start;
}

async function fastestTiling(resources: Resources, plan: Plan, layer: Layer, idle?: Idle): Promise<Tiling> {
  const { device } = resources;
  const input = createActivation(resources, layer.inputSize, layer.volume, layer.inputs);
  const output = createActivation(resources, layer.size, layer.volume, layer.outputs);
  const trials: { tiling: Tiling; kernel: Kernel; ms: number }[] = [];
  for (const tiling of candidates(layer)) {
    await idle?.();
    // A driver may refuse a tiling that needs more registers than it has.
    const step = await layerSteps(resources, plan, layer, tiling, input, output).steps[0].catch(() => undefined);
    if (!step) continue;
    await time(device, step.kernel, 1);
    trials.push({ tiling, kernel: step.kernel, ms: Infinity });
  }

  // All run equally often and take turns, so that the queue's delay and the GPU's changing clock weigh on all alike.
  const [usual] = trials;
  let runs = 1;
  while (runs < MOST_RUNS && (await time(device, usual.kernel, runs)) < BATCH_MS) runs *= 2;
  for (let round = 0; round < ROUNDS; round++) {
    for (const trial of trials) {
      await idle?.();
      trial.ms = Math.min(trial.ms, await time(device, trial.kernel, runs));
    }
  }
  const [best] = trials.toSorted((a, b) => a.ms - b.ms);
  return (best.ms < CLEAR_WIN * usual.ms ? best : usual).tiling;
}

/** Finds each layer's fastest tiling on this device. `idle` is awaited before each trial. */
export async function tune(
  device: GPUDevice,
  plan: Plan,
  weights: Weights,
  precision: Precision,
  idle?: Idle,
): Promise<Tilings> {
  const tilings: Tilings = {};
  for (const layer of allLayers(plan)) {
    const resources = new Resources(device, precision, weights);
    tilings[layer.name] = await fastestTiling(resources, plan, layer, idle).finally(() => resources.dispose());
  }
  return tilings;
}
