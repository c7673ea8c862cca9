// ConfigNet's one-shot fine-tuning: the generator learns to draw this one photo.
import * as tf from "@tensorflow/tfjs-core";
import { FRAME_RECT, gridOver, scalarField } from "../base/field";
import { boundsOf, pointsOf } from "../base/geometry";
import { EYES, OUTER_LIPS, OVAL, outlineOf } from "../base/landmarks";
import { smoothstep } from "../base/maths";
import { FRAME, type Mesh } from "../base/mesh";
import { type Latent, type Plan, allLayers } from "../networks/plan";
import { createNetwork, runNetwork } from "../networks/tfjs/network";
import { WeightStore } from "../networks/tfjs/store";
import type { Weights } from "../networks/weights";
import type { RealEncoder } from "./real-encoder";

export const REFINE_STEPS = 30;
const WARM_UP = 3;
const BETAS = [0.8, 0.99];
const FEATURE_STAGES = 4;
const POOL = 4;
const Z_ANCHOR = 0.02;

/** "biases" needs no kernel gradients, which the wasm backend lacks. */
export type Scope = "all" | "biases";

export interface RefineTarget {
  latent: Latent;
  /** The aligned photo: RGB in 0..1, at the generator's size. */
  crop: Float32Array;
  mesh: Mesh;
}

/** Adam's rate for each weight that is tuned. */
export function ratesFor(plan: Plan, scope: Scope): Record<string, number> {
  const rates: Record<string, number> = { "seed/bias": 0.05, "backdrop/bias": 0.05 };
  for (const stage of plan.stageInputs.keys()) rates[`style${stage}/output/bias`] = 0.01;
  if (scope === "biases") return rates;
  const kernels = allLayers(plan).map(({ name }): [string, number] => [`${name}/kernel`, 1.5e-4]);
  return { ...rates, ...Object.fromEntries(kernels) };
}

/** How much each place matters: the face more than the rest, and the eyes and mouth most. Its mean is 1. */
function importance(mesh: Mesh, size: number): tf.Tensor4D {
  const parts = [OVAL, ...[...EYES, OUTER_LIPS].map(outlineOf)].map((points) => boundsOf(pointsOf(mesh, points), 8));
  const { data } = scalarField(gridOver(FRAME_RECT, FRAME / size), (x, y) =>
    parts.reduce((total, { x: left, y: top, width, height }) => {
      const radius = Math.hypot((2 * (x - left)) / width - 1, (2 * (y - top)) / height - 1);
      return total + smoothstep(1.15, 0.85, radius);
    }, 0.2),
  );
  const map = tf.tensor4d(data, [1, size, size, 1]);
  return tf.div(map, tf.mean(map));
}

/** A picture's distance from the photo, as a differentiable function. The caller's scope owns its tensors. */
export function createLoss(
  features: (picture: tf.Tensor4D, stages: number) => tf.Tensor4D[],
  { crop, mesh }: RefineTarget,
  size: number,
) {
  const describe = (picture: tf.Tensor4D): tf.Tensor4D[] => [
    tf.avgPool(picture, POOL, POOL, "valid"),
    ...features(picture, FEATURE_STAGES).slice(1).map(unitLength),
  ];
  const kept = tf.tidy(() => {
    const wanted = describe(tf.tensor4d(crop, [1, size, size, 3]));
    return { wanted, weights: wanted.map(({ shape }) => importance(mesh, shape[1])) };
  });
  const loss = (picture: tf.Tensor4D): tf.Scalar =>
    describe(picture)
      .map((found, i) => {
        const error = tf.sub(found, kept.wanted[i]);
        const each = i ? tf.sum(tf.square(error), 3, true) : tf.mul(tf.mean(tf.abs(error), 3, true), 2);
        return tf.mean<tf.Scalar>(tf.mul(each, kept.weights[i]));
      })
      .reduce((a, b) => tf.add(a, b));
  return { loss, dispose: () => tf.dispose(kept) };
}

function unitLength(input: tf.Tensor4D): tf.Tensor4D {
  return tf.customGrad<tf.Tensor4D>((x, save) => {
    const inverse = tf.rsqrt(tf.add(tf.sum(tf.square(x as tf.Tensor), 3, true), 1e-6));
    const value = tf.mul<tf.Tensor4D>(x as tf.Tensor, inverse);
    (save as tf.GradSaveFunc)([value, inverse]);
    return {
      value,
      gradFunc: (dy, [unit, scale]) => tf.mul(tf.sub(dy, tf.mul(unit, tf.sum(tf.mul(dy, unit), 3, true))), scale),
    };
  })(input);
}

/** Drops the masks. A product does it several times faster than `slice` and its gradient on wasm. */
function colours(frame: tf.Tensor4D): tf.Tensor4D {
  const picker = tf.eye(frame.shape[3], 3);
  return tf.customGrad<tf.Tensor4D>((x) => ({
    value: tf.conv2d(x as tf.Tensor4D, tf.reshape<tf.Rank.R4>(picker, [1, 1, -1, 3]), 1, "valid"),
    gradFunc: (dy) => tf.conv2d(dy, tf.reshape<tf.Rank.R4>(tf.eye(3, frame.shape[3]), [1, 1, 3, -1]), 1, "valid"),
  }))(frame);
}

/** One run of fine-tuning, a step at a time. The pose stays E_R's, which is within about a degree. */
export function createRefiner(plan: Plan, weights: Weights, encoder: RealEncoder, target: RefineTarget, scope: Scope) {
  const store = new WeightStore(weights);
  const network = createNetwork(plan, store);
  const { loss, dispose } = createLoss((picture, stages) => encoder.features(picture, stages), target, plan.imageSize);
  const rates: Record<string, number> = { z: 0.05, ...ratesFor(plan, scope) };
  const names = Object.keys(rates);
  const initial = (name: string): tf.Tensor =>
    name === "z" ? tf.tensor2d([target.latent.z]) : tf.tensor(weights[name].data, weights[name].shape);
  let state = names.map(initial).map((value) => [value, tf.zerosLike(value), tf.zerosLike(value)]);
  let steps = 0;

  const objective = tf.valueAndGrads((...values) => {
    store.variables = Object.fromEntries(names.map((name, i) => [name, values[i]]));
    const z = values[0] as tf.Tensor2D;
    const drift = tf.mean(tf.squaredDifference(z, [target.latent.z]));
    return tf.add(loss(colours(runNetwork(network, z, target.latent.pose))), tf.mul(drift, Z_ANCHOR));
  });

  return {
    /** Returns the loss before the step. */
    async step(): Promise<number> {
      steps++;
      const schedule = Math.min(steps / WARM_UP, 1, (2 * (REFINE_STEPS + 1 - steps)) / REFINE_STEPS);
      const blend = (old: tf.Tensor, fresh: tf.Tensor, beta: number): tf.Tensor =>
        tf.add(tf.mul(old, beta), tf.mul(fresh, 1 - beta));
      const { value, next } = tf.tidy(() => {
        const { value, grads } = objective(state.map(([current]) => current));
        const next = state.map(([current, mean, square], i) =>
          tf.tidy(() => {
            const moments = [blend(mean, grads[i], BETAS[0]), blend(square, tf.square(grads[i]), BETAS[1])];
            const rate = (rates[names[i]] * schedule * Math.sqrt(1 - BETAS[1] ** steps)) / (1 - BETAS[0] ** steps);
            return [tf.sub(current, tf.mul(tf.div(moments[0], tf.add(tf.sqrt(moments[1]), 1e-9)), rate)), ...moments];
          }),
        );
        return { value, next };
      });
      tf.dispose(state);
      state = next;
      const [result] = await value.data();
      value.dispose();
      if (!Number.isFinite(result)) throw new Error("Refining went wrong on this device. The face is as it was.");
      return result;
    },

    async result(): Promise<{ z: number[]; weights: Weights }> {
      const [z, ...tuned] = await Promise.all(state.map(async ([value]) => new Float32Array(await value.data())));
      return {
        z: [...z],
        weights: Object.fromEntries(
          tuned.map((data, i) => [names[i + 1], { shape: weights[names[i + 1]].shape, data }]),
        ),
      };
    },

    dispose(): void {
      tf.dispose(state);
      dispose();
      store.dispose();
    },
  };
}
