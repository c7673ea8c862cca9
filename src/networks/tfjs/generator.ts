import * as tf from "@tensorflow/tfjs-core";
import type { Frame } from "../frame";
import { type Generator, type Latent, type Plan, sameNumbers } from "../plan";
import type { Weights } from "../weights";
import { type Operation, type Pass, createNetwork } from "./network";
import { WeightStore } from "./store";

/** The generator on TensorFlow.js ops, on whichever backend is current. */
export class TfjsGenerator implements Generator {
  private readonly store: WeightStore;
  private readonly operations: Operation[];
  /** Each operation's last output and what it read for it. */
  private readonly results: { read: number[]; output: tf.Tensor4D }[] = [];

  constructor(
    private readonly plan: Plan,
    weights: Weights,
  ) {
    this.store = new WeightStore(weights);
    this.operations = createNetwork(plan, this.store);
  }

  async draw(latent: Latent): Promise<Frame> {
    const { operations, results } = this;
    const reached = results.findIndex(({ read }, i) => !sameNumbers(operations[i].reads(latent), read));
    if (reached >= 0) this.forget(reached);
    for (const operation of operations.slice(results.length)) {
      const output = tf.tidy(() => {
        const pass: Pass = { z: tf.tensor2d([latent.z]), pose: latent.pose, styles: {} };
        return operation.apply(results.at(-1)?.output ?? tf.zeros([1, 1, 1, 1]), pass);
      });
      results.push({ read: operation.reads(latent), output });
    }
    return { size: this.plan.imageSize, data: await results[results.length - 1].output.data<"float32">() };
  }

  override(weights: Weights): void {
    this.store.override(weights);
    this.forget(0);
  }

  dispose(): void {
    this.forget(0);
    this.store.dispose();
  }

  private forget(from: number): void {
    for (const { output } of this.results.splice(from)) output.dispose();
  }
}
