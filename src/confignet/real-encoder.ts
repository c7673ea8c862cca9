import * as tf from "@tensorflow/tfjs-core";
import type { Progress } from "../base/download";
import type { Latent } from "../networks/plan";
import { WeightStore } from "../networks/tfjs/store";
import { lrelu } from "../networks/tfjs/tensors";
import { type Weights, fetchWeights } from "../networks/weights";
import type { ModelSource } from "./files";

const PLAIN = { kernel: 3, upsample: false };

/** E_R: from an aligned photo, [1, size, size, 3] in 0..1, to the latent that redraws it. */
export class RealEncoder {
  private readonly store: WeightStore;

  constructor(
    weights: Weights,
    private readonly slope: number,
  ) {
    this.store = new WeightStore(weights);
  }

  /** The output of each of the first `stages` stages. Differentiable in the picture. */
  features(picture: tf.Tensor4D, stages = Infinity): tf.Tensor4D[] {
    const { store, slope } = this;
    const outputs: tf.Tensor4D[] = [];
    let x = tf.sub<tf.Tensor4D>(tf.mul(picture, 2), 1);
    for (let i = 0; i < stages && store.has(`down${i}/kernel`); i++) {
      x = lrelu(store.convolve(`down${i}`, x, { ...PLAIN, downsample: true }), slope);
      if (store.has(`residual${i}/first/kernel`)) {
        const inner = lrelu(store.convolve(`residual${i}/first`, x, PLAIN), slope);
        x = lrelu(tf.add<tf.Tensor4D>(x, store.convolve(`residual${i}/second`, inner, PLAIN)), slope);
      }
      outputs.push(x);
    }
    return outputs;
  }

  async encode(rgb: Float32Array, size: number): Promise<Latent> {
    const output = tf.tidy(() => {
      const [last] = this.features(tf.tensor4d(rgb, [1, size, size, 3])).slice(-1);
      return this.store.dense("output", lrelu(this.store.dense("hidden", tf.reshape(last, [1, -1])), this.slope));
    });
    const values = [...(await output.data())];
    output.dispose();
    return { z: values.slice(0, -2), pose: values.slice(-2) };
  }

  dispose(): void {
    this.store.dispose();
  }
}

export const loadRealEncoder = async (source: ModelSource, onProgress?: Progress): Promise<RealEncoder> =>
  new RealEncoder(
    await fetchWeights(source, source.manifest.files.realEncoder, onProgress),
    source.manifest.generator.slope,
  );
