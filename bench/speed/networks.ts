// The rows that need only the networks. They run the same in Node and on the benchmark page.
import * as tf from "@tensorflow/tfjs-core";
import type { Mesh } from "../../src/base/mesh";
import { RealEncoder } from "../../src/confignet/real-encoder";
import { type Scope, createLoss, createRefiner, ratesFor } from "../../src/confignet/refine";
import type { Latent, Plan } from "../../src/networks/plan";
import { TfjsGenerator } from "../../src/networks/tfjs/generator";
import { isSoftware, precisionFor, requestDevice } from "../../src/networks/webgpu/device";
import { WgslGenerator } from "../../src/networks/webgpu/generator";
import { tune } from "../../src/networks/webgpu/tuning";
import type { Weights } from "../../src/networks/weights";
import { splitDepth, stockFeatures, stockGenerator, upload } from "./stock";
import { type Row, medianTimes } from "./timing";

export interface Inputs {
  plan: Plan;
  weights: Weights;
  encoderWeights: Weights;
  /** Several, so that no round can reuse a layer of the one before. */
  faces: Latent[];
  mesh: Mesh;
}

export const faceFor = ({ faces }: Inputs, round: number): Latent => faces[round % faces.length];

/** As the editor would run it on this adapter. A software one keeps the default tilings, which suit real GPUs. */
export async function createWgsl(adapter: GPUAdapter, { plan, weights }: Inputs): Promise<WgslGenerator> {
  const device = await requestDevice(adapter);
  const precision = precisionFor(adapter);
  return WgslGenerator.create(
    device,
    plan,
    weights,
    precision,
    isSoftware(adapter) ? {} : await tune(device, plan, weights, precision),
  );
}

/** On the current tfjs backend. Both sides read the frame back. */
export async function frameRow(inputs: Inputs, wgsl?: WgslGenerator): Promise<Row> {
  const tensors = tf.tidy(() => splitDepth(upload(inputs.weights)));
  const ours = wgsl ?? new TfjsGenerator(inputs.plan, inputs.weights);
  const [mienMs, otherMs] = await medianTimes(
    (round) => ours.draw(faceFor(inputs, round)),
    async (round) => {
      const { z, pose } = faceFor(inputs, round);
      const frame = tf.tidy(() => stockGenerator(inputs.plan, tensors, tf.tensor2d([z]), pose));
      await frame.data();
      frame.dispose();
    },
  );
  tf.dispose(tensors);
  if (!wgsl) ours.dispose();
  return {
    what: wgsl ? "Full frame, WGSL" : "Frame without WebGPU",
    beside: `stock tfjs-${tf.getBackend()}`,
    mienMs,
    otherMs,
  };
}

/** Ours includes Adam's update; the baseline is only the gradient, of the same loss in the same weights. */
export async function refineRow(
  { plan, weights, encoderWeights, faces: [latent], mesh }: Inputs,
  scope: Scope,
): Promise<Row> {
  const target = { latent, mesh, crop: new Float32Array(3 * plan.imageSize ** 2).fill(0.5) };
  const encoder = new RealEncoder(encoderWeights, plan.slope);
  const refiner = createRefiner(plan, weights, encoder, target, scope);

  const [tensors, encoderTensors] = [weights, encoderWeights].map((each) => tf.tidy(() => splitDepth(upload(each))));
  const tuned = Object.keys(ratesFor(plan, scope));
  const names = Object.keys(tensors).filter((name) => tuned.includes(name.replace(/\/\d$/, "")));
  const stock = createLoss(
    (picture, stages) => stockFeatures(encoderTensors, plan.slope, picture, stages),
    target,
    plan.imageSize,
  );
  const gradients = tf.grads((z, ...values) => {
    const current = { ...tensors, ...Object.fromEntries(names.map((name, i) => [name, values[i]])) };
    return stock.loss(
      tf.slice(stockGenerator(plan, current, z as tf.Tensor2D, latent.pose), [0, 0, 0, 0], [-1, -1, -1, 3]),
    );
  });
  const [mienMs, otherMs] = await medianTimes(refiner.step, async () => {
    const results = tf.tidy(() => gradients([tf.tensor2d([latent.z]), ...names.map((name) => tensors[name])]));
    await results[0].data();
    tf.dispose(results);
  });
  tf.dispose([tensors, encoderTensors]);
  for (const owner of [refiner, encoder, stock]) owner.dispose();
  return { what: `Fine-tuning step, ${tf.getBackend()}`, beside: "stock tf.grads", mienMs, otherMs };
}
