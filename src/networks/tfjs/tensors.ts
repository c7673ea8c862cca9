import * as tf from "@tensorflow/tfjs-core";

/** Takes a tensor out of `tidy`'s care and into its owner's. */
export type Keep = <T extends tf.Tensor>(tensor: T) => T;

export type Transform = (x: tf.Tensor4D) => tf.Tensor4D;

/** Reshapes to `shape` with another length along one axis. */
export const resized = (x: tf.Tensor, shape: number[], axis: number, length: number): tf.Tensor4D =>
  tf.reshape(x, shape.with(axis, length) as tf.Tensor4D["shape"]);

/** Takes cells from each part in turn along an axis. */
export function interleave(parts: tf.Tensor4D[], axis: number): tf.Tensor4D {
  if (parts.length === 1) return parts[0];
  const { shape } = parts[0];
  const inner = shape.slice(axis + 1).reduce((a, b) => a * b);
  const joined = tf.concat(
    parts.map((part) => tf.reshape(part, [-1, inner])),
    1,
  );
  return resized(joined, shape, axis, shape[axis] * parts.length);
}

/** `tf.leakyRelu`, with a gradient of two ops in place of a comparison and a selection. */
export function lrelu<T extends tf.Tensor>(x: T, slope: number): T {
  return tf.customGrad((input, save) => {
    // On wasm only `prelu` is vectorised.
    const value =
      tf.getBackend() === "wasm"
        ? tf.prelu(input as T, tf.fill(x.shape.slice(-1), slope) as T)
        : tf.leakyRelu(input as T, slope);
    (save as tf.GradSaveFunc)([value]);
    return { value, gradFunc: (dy: T, [saved]: tf.Tensor[]) => tf.mul(dy, tf.step(saved, slope)) };
  })(x);
}
