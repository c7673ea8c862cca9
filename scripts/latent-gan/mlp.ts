import * as tf from "@tensorflow/tfjs";
import { Matrix } from "ml-matrix";
import { lrelu } from "../../src/networks/tfjs/tensors";
import type { Random } from "../../src/base/random";

/** A layer at rest. Its bias is one row. */
export interface Dense {
  kernel: Matrix;
  bias: Matrix;
}

/** A layer under training. */
export interface Layer {
  kernel: tf.Variable<tf.Rank.R2>;
  bias: tf.Variable<tf.Rank.R1>;
}

export const toTensor = (rows: Matrix): tf.Tensor2D => tf.tensor2d(rows.to2DArray());

export const toMatrix = (rows: tf.Tensor): Matrix =>
  new Matrix(tf.tidy(() => tf.reshape<tf.Rank.R2>(rows, [-1, rows.shape[rows.rank - 1]]).arraySync()));

export const noise = (rows: number, columns: number, random: Random): tf.Tensor2D =>
  tf.randomNormal([rows, columns], 0, 1, "float32", random.uniform(1, 2 ** 31));

export const pickRows = (rows: tf.Tensor2D, count: number, random: Random): tf.Tensor2D =>
  tf.gather(
    rows,
    Array.from({ length: count }, () => Math.floor(random.uniform(0, rows.shape[0]))),
  );

/** `tf.matMul`, with a gradient that transposes first: wasm's transposed product is six times slower. */
export const product = tf.customGrad((...inputs) => {
  const [a, b, save] = inputs as [tf.Tensor2D, tf.Tensor2D, tf.GradSaveFunc];
  save([a, b]);
  return {
    value: tf.matMul(a, b),
    gradFunc: (dy: tf.Tensor, [left, right]: tf.Tensor[]) => [
      tf.matMul(dy, tf.transpose(right)),
      tf.matMul(tf.transpose(left), dy),
    ],
  };
}) as (a: tf.Tensor, b: tf.Tensor) => tf.Tensor2D;

export const createLayer = ({ kernel, bias }: Dense): Layer => ({
  kernel: tf.variable(toTensor(kernel)),
  bias: tf.variable(tf.tensor1d(bias.to1DArray())),
});

export const readLayer = ({ kernel, bias }: Layer): Dense => ({ kernel: toMatrix(kernel), bias: toMatrix(bias) });

export const withoutBias = (kernel: Matrix): Dense => ({ kernel, bias: Matrix.zeros(1, kernel.columns) });

/** Where three layers start: the last at zero. */
export function freshLayers(inputs: number, hidden: number, outputs: number, random: Random): Dense[] {
  const drawn = (rows: number) => Matrix.from1DArray(rows, hidden, random.normals(rows * hidden)).div(Math.sqrt(rows));
  return [drawn(inputs), drawn(hidden), Matrix.zeros(hidden, outputs)].map(withoutBias);
}

export const applyLayer = ({ kernel, bias }: Layer, x: tf.Tensor): tf.Tensor2D => tf.add(product(x, kernel), bias);

export const variablesOf = (layers: Layer[]): tf.Variable[] => layers.flatMap(({ kernel, bias }) => [kernel, bias]);

/** Three dense layers. */
export class Mlp {
  readonly layers: Layer[];

  constructor(
    start: Dense[],
    private readonly slope: number,
  ) {
    this.layers = start.map(createLayer);
  }

  apply(x: tf.Tensor): tf.Tensor2D {
    return applyLayer(this.layers[2], this.hidden(x)[1]);
  }

  /** For one output: its gradient in each row of `x`, written out so that it can be differentiated again. */
  inputGradient(x: tf.Tensor): tf.Tensor {
    const [first, second] = this.hidden(x).map((h) => tf.step(h, this.slope));
    const [w1, w2, w3] = this.layers.map(({ kernel }) => tf.transpose(kernel));
    return product(tf.mul(product(tf.mul(second, w3), w2), first), w1);
  }

  private hidden(x: tf.Tensor): tf.Tensor[] {
    const first = lrelu(applyLayer(this.layers[0], x), this.slope);
    return [first, lrelu(applyLayer(this.layers[1], first), this.slope)];
  }
}

/** The logistic loss of scores that ought to be high (`sign` 1) or low (−1). */
export const logisticLoss = (scores: tf.Tensor, sign: 1 | -1): tf.Scalar => tf.mean(tf.softplus(tf.mul(scores, -sign)));

export const criticLoss = (critic: Mlp, real: tf.Tensor, fake: tf.Tensor): tf.Scalar =>
  tf.add(logisticLoss(critic.apply(real), 1), logisticLoss(critic.apply(fake), -1));
