import * as tf from "@tensorflow/tfjs-core";
import { type Latent, type Layer, type Plan, styleInput } from "../plan";
import { rotateVolume } from "./rotation";
import type { WeightStore } from "./store";
import { interleave, lrelu } from "./tensors";

/** The inputs of one pass. `z` is a [1, n] tensor, so that gradients can reach it. */
export interface Pass {
  z: tf.Tensor2D;
  pose: readonly number[];
  styles: Partial<Record<number, tf.Tensor2D>>;
}

export interface Operation {
  name: string;
  /** What of the latent it reads, beside the output of the operation before it. */
  reads(latent: Latent): number[];
  apply(x: tf.Tensor4D, pass: Pass): tf.Tensor4D;
}

const columns = (row: tf.Tensor2D, from: number, count: number): tf.Tensor2D => tf.slice(row, [0, from], [1, count]);

/** The plan as a chain of differentiable operations. The first ignores its `x`; the last gives the frame. */
export function createNetwork(plan: Plan, store: WeightStore): Operation[] {
  const style = (pass: Pass, stage: number): tf.Tensor2D => {
    const pose = stage > 0 ? [tf.tensor2d([pass.pose.map((angle) => angle * plan.poseScale)])] : [];
    const input = tf.concat([columns(pass.z, 0, plan.stageInputs[stage]), ...pose], 1);
    return store.dense(`style${stage}/output`, lrelu(store.dense(`style${stage}/hidden`, input), plan.slope));
  };

  const convolution = (layer: Layer): Operation => ({
    name: layer.name,
    reads: () => [],
    apply(input) {
      let x = store.convolve(layer.name, input, layer);
      if (layer.noise) {
        const noise = tf.expandDims(store.tensor(`${layer.name}/noise`), 2);
        x = tf.add(x, tf.mul(noise, store.tensor(`${layer.name}/noiseStrength`)));
      }
      return layer.activate ? lrelu(x, plan.slope) : x;
    },
  });

  const adaIn = ({ name, outputs, styleOffset }: Layer, stage: number): Operation => ({
    name,
    reads: (latent) => styleInput(plan, latent, stage),
    apply(x, pass) {
      const styles = (pass.styles[stage] ??= style(pass, stage));
      const [gain, shift] = [styleOffset, styleOffset + outputs].map((from) => columns(styles, from, outputs));
      return normalise(x, tf.add(gain, 1), shift, plan.epsilon);
    },
  });

  const layers = (list: Layer[]): Operation[] =>
    list.flatMap((layer) => [convolution(layer), ...(layer.stage === null ? [] : [adaIn(layer, layer.stage)])]);

  const source = (name: "seed" | "backdrop", { z }: Pass): tf.Tensor4D => {
    const { inputs, size, channels } = plan[name];
    return tf.reshape(store.dense(name, columns(z, 0, inputs)), [-1, size, size, channels]);
  };
  const double = (x: tf.Tensor4D, axis: number): tf.Tensor4D => interleave([x, x], axis);

  return [
    { name: "seed", reads: ({ z }) => z.slice(0, plan.seed.inputs), apply: (_, pass) => source("seed", pass) },
    ...layers(plan.beforeRotation),
    { name: "rotation", reads: ({ pose }) => pose, apply: (x, { pose }) => rotateVolume(x, pose) },
    ...layers(plan.afterRotation),
    {
      name: "flatten",
      reads: ({ z }) => z.slice(0, plan.backdrop.inputs),
      apply(x, pass) {
        const flat = tf.reshape<tf.Rank.R4>(tf.transpose(x, [1, 2, 0, 3]), [1, x.shape[1], x.shape[2], -1]);
        return tf.concat([flat, double(double(source("backdrop", pass), 2), 1)], 3);
      },
    },
    ...layers(plan.image),
    // The sigmoid of 2x is tanh x brought to 0..1.
    { name: "frame", reads: () => [], apply: (x) => tf.sigmoid(tf.mul<tf.Tensor4D>(x, [2, 2, 2, 1, 1])) },
  ];
}

/** Each channel's mean over all positions. Pooling does it without the transposition that `mean` needs on wasm. */
function channelMeans(x: tf.Tensor): tf.Tensor {
  const channels = x.shape[x.rank - 1];
  if (tf.getBackend() !== "wasm") return tf.mean(tf.reshape(x, [-1, channels]), 0, true);
  const rows = tf.reshape<tf.Rank.R4>(x, [1, -1, x.shape[2] ?? 1, channels]);
  const pooled = tf.avgPool(tf.avgPool(rows, [rows.shape[1], 1], 1, "valid"), [1, rows.shape[2]], 1, "valid");
  return tf.reshape(pooled, [1, channels]);
}

/** AdaIN with its gradient in closed form: two reductions, where differentiating each op takes six. */
function normalise(input: tf.Tensor4D, gain: tf.Tensor, shift: tf.Tensor, epsilon: number): tf.Tensor4D {
  const cells = input.size / input.shape[3];
  return tf.customGrad((...args) => {
    const [x, scale, offset, save] = args as [tf.Tensor, tf.Tensor, tf.Tensor, tf.GradSaveFunc];
    const centred = tf.sub(x, channelMeans(x));
    const inverse = tf.rsqrt(tf.add(channelMeans(tf.square(centred)), epsilon));
    const factor = tf.mul(inverse, scale);
    save([centred, inverse, factor]);
    return {
      value: tf.add<tf.Tensor4D>(tf.mul(centred, factor), offset),
      gradFunc(dy: tf.Tensor4D, [centred, inverse, factor]: tf.Tensor[]) {
        const level = channelMeans(dy);
        const slant = tf.mul(channelMeans(tf.mul(dy, centred)), inverse);
        const dx = tf.mul(tf.sub(tf.sub(dy, level), tf.mul(centred, tf.mul(slant, inverse))), factor);
        return [dx, tf.mul(slant, cells), tf.mul(level, cells)];
      },
    };
  })(input, gain, shift);
}

export const runNetwork = (operations: Operation[], z: tf.Tensor2D, pose: readonly number[]): tf.Tensor4D => {
  const pass: Pass = { z, pose, styles: {} };
  return operations.reduce((x, operation) => operation.apply(x, pass), tf.zeros<tf.Rank.R4>([1, 1, 1, 1]));
};
