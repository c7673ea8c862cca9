// The baseline: the networks with nothing folded or fused, from stock TensorFlow.js ops and their stock gradients.
// Volumes are `conv2d` with depth as the batch, which is far faster than `conv3d` on every backend.
import * as tf from "@tensorflow/tfjs-core";
import type { Layer, Plan } from "../../src/networks/plan";
import { rotateVolume } from "../../src/networks/tfjs/rotation";
import { range } from "../../src/base/maths";
import type { Weights } from "../../src/networks/weights";

export type Tensors = Record<string, tf.Tensor>;

export const upload = (weights: Weights): Tensors =>
  Object.fromEntries(Object.entries(weights).map(([name, { data, shape }]) => [name, tf.tensor(data, shape)]));

/** Each depth tap of a volume's kernel as a tensor of its own, so that a frame does not pay for cutting them. */
export const splitDepth = (tensors: Tensors): Tensors =>
  Object.fromEntries(
    Object.entries(tensors).flatMap(([name, tensor]) =>
      tensor.rank === 5 ? tf.unstack(tensor).map((tap, i) => [`${name}/${i}`, tap]) : [[name, tensor]],
    ),
  );

export function stockGenerator(plan: Plan, tensors: Tensors, z: tf.Tensor2D, pose: number[]): tf.Tensor4D {
  const dense = (name: string, x: tf.Tensor): tf.Tensor2D =>
    tf.add(tf.matMul(x, tensors[`${name}/kernel`]), tensors[`${name}/bias`]);
  const part = (row: tf.Tensor2D, from: number, count: number) => tf.slice(row, [0, from], [1, count]);
  const styles = plan.stageInputs.map((count, stage) => {
    const input = tf.concat(
      [part(z, 0, count), ...(stage ? [tf.tensor2d([pose.map((angle) => angle * plan.poseScale)])] : [])],
      1,
    );
    return dense(`style${stage}/output`, tf.leakyRelu(dense(`style${stage}/hidden`, input), plan.slope));
  });
  const double = (x: tf.Tensor4D): tf.Tensor4D => tf.image.resizeNearestNeighbor(x, [2 * x.shape[1], 2 * x.shape[2]]);
  const convolve = (x: tf.Tensor4D, name: string): tf.Tensor4D => tf.conv2d(x, tensors[name] as tf.Tensor4D, 1, "same");

  function layer(
    input: tf.Tensor4D,
    { name, volume, upsample, size, noise, activate, stage, outputs, styleOffset }: Layer,
  ): tf.Tensor4D {
    let x = upsample ? double(input) : input;
    if (volume) {
      if (upsample) x = tf.reshape(tf.concat([x, x], 1), [size, size, size, -1]);
      const padded = tf.pad(x, [
        [1, 1],
        [0, 0],
        [0, 0],
        [0, 0],
      ]);
      x = range(3)
        .map((tap) => convolve(tf.slice(padded, [tap], [size]), `${name}/kernel/${tap}`))
        .reduce((a, b) => tf.add(a, b));
    } else x = convolve(x, `${name}/kernel`);
    x = tf.add(x, tensors[`${name}/bias`]);
    if (noise) x = tf.add(x, tf.mul(tf.expandDims(tensors[`${name}/noise`], 2), tensors[`${name}/noiseStrength`]));
    if (activate) x = tf.leakyRelu(x, plan.slope);
    if (stage === null) return x;
    const { mean, variance } = tf.moments(x, [0, 1, 2]);
    const scale = tf.mul(
      tf.rsqrt(tf.add(variance, plan.epsilon)),
      tf.add(part(styles[stage], styleOffset, outputs), 1),
    );
    return tf.add(tf.mul(tf.sub(x, mean), scale), part(styles[stage], styleOffset + outputs, outputs));
  }

  const [seed, backdrop] = (["seed", "backdrop"] as const).map((name) => {
    const { inputs, size, channels } = plan[name];
    return tf.reshape<tf.Rank.R4>(dense(name, part(z, 0, inputs)), [-1, size, size, channels]);
  });
  const volume = plan.afterRotation.reduce(layer, rotateVolume(plan.beforeRotation.reduce(layer, seed), pose));
  const flat = tf.reshape<tf.Rank.R4>(tf.transpose(volume, [1, 2, 0, 3]), [1, volume.shape[1], volume.shape[2], -1]);
  return tf.sigmoid(
    tf.mul<tf.Tensor4D>(plan.image.reduce(layer, tf.concat([flat, double(backdrop)], 3)), [2, 2, 2, 1, 1]),
  );
}

export function stockFeatures(tensors: Tensors, slope: number, picture: tf.Tensor4D, stages: number): tf.Tensor4D[] {
  const convolve = (name: string, x: tf.Tensor4D, stride = 1): tf.Tensor4D =>
    tf.add(tf.conv2d(x, tensors[`${name}/kernel`] as tf.Tensor4D, stride, 1), tensors[`${name}/bias`]);
  let x = tf.sub<tf.Tensor4D>(tf.mul(picture, 2), 1);
  return range(stages).map((i) => {
    x = tf.leakyRelu(convolve(`down${i}`, x, 2), slope);
    if (!(`residual${i}/first/kernel` in tensors)) return x;
    const inner = tf.leakyRelu(convolve(`residual${i}/first`, x), slope);
    return (x = tf.leakyRelu(tf.add<tf.Tensor4D>(x, convolve(`residual${i}/second`, inner)), slope));
  });
}
