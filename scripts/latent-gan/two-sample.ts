import * as tf from "@tensorflow/tfjs";
import type { Matrix } from "ml-matrix";
import type { Random } from "../../src/base/random";
import { Mlp, criticLoss, freshLayers, pickRows, toTensor, variablesOf } from "./mlp";

const HIDDEN = 128;
const BATCH = 128;
const STEPS = 1000;

export interface Split {
  training: Matrix;
  heldOut: Matrix;
}

/**
 * The classifier two-sample test: a fresh network learns to tell the training parts apart, and is scored on the
 * held-out parts. 0.5 means that it cannot.
 */
export function classifierAccuracy(real: Split, fake: Split, slope: number, random: Random): number {
  const classifier = new Mlp(freshLayers(real.training.columns, HIDDEN, 1, random), slope);
  const adam = tf.train.adam(1e-3);
  const pools = [real, fake].map(({ training }) => toTensor(training));
  for (let step = 0; step < STEPS; step++) {
    tf.tidy(() => {
      const [reals, fakes] = pools.map((pool) => pickRows(pool, BATCH, random));
      adam.minimize(() => criticLoss(classifier, reals, fakes), false, variablesOf(classifier.layers));
    });
  }
  const [passed, mistaken] = [real, fake].map(({ heldOut }) => {
    const scores = classifier.apply(toTensor(heldOut)).dataSync<"float32">();
    return scores.filter((score) => score > 0).length / scores.length;
  });
  return (passed + 1 - mistaken) / 2;
}

/** The distance from each query to the nearest of `rows`, smallest first. */
export function nearestDistances(queries: Matrix, rows: Matrix): number[] {
  const squares = tf.tidy(() => {
    const [a, b] = [queries, rows].map(toTensor);
    const across = tf.sub(tf.sum(tf.square(b), 1), tf.matMul(tf.mul(a, 2), tf.transpose(b)));
    return [...tf.add(tf.min(across, 1), tf.sum(tf.square(a), 1)).dataSync()];
  });
  return squares.map((square) => Math.sqrt(Math.max(square, 0))).sort((a, b) => a - b);
}
