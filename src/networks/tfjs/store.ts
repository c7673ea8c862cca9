import * as tf from "@tensorflow/tfjs-core";
import type { Weight, Weights } from "../weights";
import type { Convolution } from "../schemes";
import { foldedConvolution } from "./folded-convolution";
import { schemeConvolution } from "./scheme-convolution";
import type { Keep, Transform } from "./tensors";

/** A network's weights as tensors on the current backend, each prepared when first used. */
export class WeightStore {
  /** Tensors under training, which stand in for the weights of the same names. */
  variables: Partial<Record<string, tf.Tensor>> = {};
  private weights: Weights;
  private readonly prepared = new Map<Weight, { value: unknown; tensors: tf.Tensor[] }>();

  constructor(private readonly original: Weights) {
    this.weights = original;
  }

  has(name: string): boolean {
    return name in this.weights;
  }

  tensor(name: string): tf.Tensor {
    return this.variables[name] ?? this.prepare(name, ({ data, shape }, keep) => keep(tf.tensor(data, shape)));
  }

  dense(name: string, x: tf.Tensor): tf.Tensor2D {
    const kernel = this.tensor(`${name}/kernel`);
    const product = `${name}/kernel` in this.variables ? tf.matMul(x, kernel) : frozenProduct(x, kernel);
    return tf.add(product, this.tensor(`${name}/bias`));
  }

  /** The convolution and its bias. Volumes are rank 4, with depth as the batch. */
  convolve(name: string, x: tf.Tensor4D, kind: Convolution): tf.Tensor4D {
    const variable = this.variables[`${name}/kernel`];
    const transform: Transform = variable
      ? foldedConvolution(variable, kind, (tensor) => tensor)
      : this.prepare(`${name}/kernel`, (weight, keep) =>
          tf.getBackend() === "wasm"
            ? schemeConvolution(weight, kind, keep)
            : foldedConvolution(keep(tf.tensor(weight.data, weight.shape)), kind, keep),
        );
    return tf.add(transform(x), this.tensor(`${name}/bias`));
  }

  override(weights: Weights): void {
    this.weights = { ...this.original, ...weights };
    this.release(new Set(Object.values(this.weights)));
  }

  dispose(): void {
    this.release(new Set());
  }

  private release(except: Set<Weight>): void {
    for (const [weight, { tensors }] of this.prepared) {
      if (except.has(weight)) continue;
      tf.dispose(tensors);
      this.prepared.delete(weight);
    }
  }

  private prepare<T>(name: string, make: (weight: Weight, keep: Keep) => T): T {
    const weight = this.weights[name];
    const known = this.prepared.get(weight);
    if (known) return known.value as T;
    const tensors: tf.Tensor[] = [];
    const value = make(weight, (tensor) => {
      tensors.push(tensor);
      return tf.keep(tensor);
    });
    this.prepared.set(weight, { value, tensors });
    return value;
  }
}

/** A row times a fixed matrix. Its gradient avoids the transposed product, which is slow on wasm. */
function frozenProduct(row: tf.Tensor, kernel: tf.Tensor): tf.Tensor {
  return tf.customGrad((x) => ({
    value: tf.matMul(x as tf.Tensor, kernel),
    gradFunc: (dy: tf.Tensor) => tf.reshape(tf.sum(tf.mul(kernel, dy), 1), row.shape),
  }))(row);
}
