import type { Factor, Manifest } from "./manifest";
import type { Weights } from "../networks/weights";
import { dense } from "../base/vectors";

/** E_S for one factor: a two-layer network, small enough that plain loops beat any library. */
export class FactorEncoder {
  readonly ids: string[];
  private readonly layers;
  private readonly hidden: Float64Array;

  constructor(
    readonly factor: Factor,
    weights: Weights,
    private readonly slope: number,
  ) {
    this.ids = factor.parameters.map(({ name }) => `${factor.name}.${name}`);
    this.layers = ["hidden", "output"].map((layer) => ({
      kernel: weights[`${factor.name}/${layer}/kernel`].data,
      bias: weights[`${factor.name}/${layer}/bias`].data,
    }));
    this.hidden = new Float64Array(this.layers[0].bias.length);
  }

  encode(theta: ArrayLike<number>, z = new Float64Array(this.factor.size)): Float64Array {
    const { hidden, layers, slope } = this;
    dense(theta, layers[0].kernel, layers[0].bias, hidden);
    for (let i = 0; i < hidden.length; i++) if (hidden[i] < 0) hidden[i] *= slope;
    dense(hidden, layers[1].kernel, layers[1].bias, z);
    return z;
  }

  /** Carries a gradient in z back to θ, at the θ last encoded. */
  backward(inZ: Float64Array, inTheta: Float64Array): void {
    const { hidden, layers, slope } = this;
    for (let i = 0; i < hidden.length; i++) hidden[i] = dotRow(layers[1].kernel, i, inZ) * (hidden[i] < 0 ? slope : 1);
    for (let i = 0; i < inTheta.length; i++) inTheta[i] = dotRow(layers[0].kernel, i, hidden);
  }
}

function dotRow(kernel: Float32Array, row: number, vector: Float64Array): number {
  let total = 0;
  for (let i = 0, at = row * vector.length; i < vector.length; i++) total += kernel[at + i] * vector[i];
  return total;
}

export type SyntheticEncoder = FactorEncoder[];

export const createSyntheticEncoder = (manifest: Manifest, weights: Weights): SyntheticEncoder =>
  manifest.factors.map((factor) => new FactorEncoder(factor, weights, manifest.generator.slope));
