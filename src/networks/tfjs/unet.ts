import * as tf from "@tensorflow/tfjs-core";
import { type FeatureMap, type Operation, type UNet, type UNetSpec, lastReadBy, planRun } from "../unet";
import type { Weights } from "../weights";
import { WeightStore } from "./store";
import { lrelu } from "./tensors";

/** Splits `x` into five axes, reorders them, and merges them into `shape`. */
const rearranged = (x: tf.Tensor, axes: number[], order: number[], shape: tf.Tensor4D["shape"]): tf.Tensor4D =>
  tf.reshape(tf.transpose(tf.reshape(x, axes), order), shape);

/** A U-Net on TensorFlow.js ops, on whichever backend is current. */
export class TfjsUNet implements UNet {
  private readonly store: WeightStore;

  constructor(
    private readonly spec: UNetSpec,
    private readonly weights: Weights,
  ) {
    this.store = new WeightStore(weights);
  }

  async run(input: Float32Array, inputHeight: number, inputWidth: number): Promise<FeatureMap> {
    const { spec } = this;
    const dimensions = planRun(spec, input, inputHeight, inputWidth);
    const output = tf.tidy(() => {
      const tensors = [tf.tensor4d(input, [1, ...dimensions[0]])];
      spec.operations.forEach((operation, position) => {
        const inputs = operation.inputs.map((tensor) => tensors[tensor]);
        tensors.push(tf.tidy(() => this.apply(operation, inputs, [1, ...dimensions[position + 1]])));
        // The wasm heap never shrinks, so the peak matters.
        for (const tensor of lastReadBy(spec, position)) tensors[tensor].dispose();
      });
      return tensors[spec.operations.length];
    });
    const [, height, width, channels] = output.shape;
    return { height, width, channels, data: await output.data<"float32">().finally(() => output.dispose()) };
  }

  dispose(): void {
    this.store.dispose();
  }

  private apply(operation: Operation, [x, y]: tf.Tensor4D[], shape: tf.Tensor4D["shape"]): tf.Tensor4D {
    const [, height, width, channels] = shape;
    switch (operation.op) {
      case "convolve": {
        const { name, downsample, slope } = operation;
        const [kernel] = this.weights[`${name}/kernel`].shape;
        const convolved = this.store.convolve(name, x, { kernel, downsample, upsample: false });
        return slope === 1 ? convolved : lrelu(convolved, slope);
      }
      case "activate":
        return lrelu(x, operation.slope);
      case "constant":
        return tf.reshape(this.store.tensor(operation.name), shape);
      case "slice":
        return tf.slice(x, [0, 0, 0, operation.start], shape);
      case "add":
        return tf.add(x, y);
      case "multiply":
        return tf.mul(x, y);
      case "nearest":
        return tf.image.resizeNearestNeighbor(x, [height, width]);
      case "bilinear":
        return tf.image.resizeBilinear(x, [height, width], false, true);
      case "shuffle":
        return rearranged(x, [height / 2, width / 2, channels, 2, 2], [0, 3, 1, 4, 2], shape);
      case "unshuffle":
        return rearranged(x, [height, 2, width, 2, channels / 4], [0, 2, 4, 1, 3], shape);
    }
  }
}
