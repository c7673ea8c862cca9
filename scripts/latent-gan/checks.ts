import { Matrix } from "ml-matrix";
import { generateRow } from "../../src/confignet/new-face";
import type { Random } from "../../src/base/random";
import { recoverTheta } from "../../src/confignet/recover";
import type { SyntheticEncoder } from "../../src/confignet/synthetic-encoder";
import { range } from "../../src/base/maths";
import type { Weights } from "../../src/networks/weights";
import type { Gaussian } from "./gaussian";
import { type Split, classifierAccuracy, nearestDistances } from "./two-sample";

const SPREAD_IDS = [
  "texture.lightness",
  "texture.warmth",
  "pose.yaw",
  "pose.pitch",
  "expression.mouthSmileLeft",
  "expression.jawOpen",
  "expression.eyeBlinkLeft",
  "expression.browDownLeft",
];
const SPREAD_TOLERANCE = 0.15;

export interface Check {
  name: string;
  gan: number;
  reference: number;
  passed: boolean;
}

function twoSampleChecks(
  real: Split,
  gan: Split,
  gaussian: Split,
  data: Gaussian,
  slope: number,
  random: Random,
): Check[] {
  const frames = { "z and pose": (rows: Matrix) => rows, "whitened rows": (rows: Matrix) => data.whiten(rows) };
  return Object.entries(frames).map(([frame, transform]) => {
    const seen = ({ training, heldOut }: Split) => ({ training: transform(training), heldOut: transform(heldOut) });
    const reals = seen(real);
    const [ours, theirs] = [gan, gaussian].map((fake) => classifierAccuracy(reals, seen(fake), slope, random));
    // Three standard errors of the difference of two accuracies.
    const margin = 3 * Math.sqrt(0.25 / real.heldOut.rows);
    const name = `two-sample accuracy on ${frame}, against the Gaussian's`;
    return { name, gan: ours, reference: theirs, passed: ours < theirs - margin };
  });
}

function spreadChecks(real: Matrix, gan: Matrix, encoders: SyntheticEncoder): Check[] {
  const needed = encoders.filter(({ ids }) => ids.some((id) => SPREAD_IDS.includes(id)));
  const [ours, theirs] = [gan, real].map((rows) => {
    const thetas = rows.to2DArray().map((row) => recoverTheta(needed, { z: row.slice(0, -2), pose: row.slice(-2) }));
    return new Matrix(thetas.map((theta) => SPREAD_IDS.map((id) => theta[id]))).standardDeviation("column");
  });
  return SPREAD_IDS.map((id, i) => ({
    name: `deviation of ${id}, against held-out rows'`,
    gan: ours[i],
    reference: theirs[i],
    passed: Math.abs(ours[i] / theirs[i] - 1) < SPREAD_TOLERANCE,
  }));
}

function nearnessChecks(real: Split, gan: Matrix): Check[] {
  const [ours, theirs] = [gan, real.heldOut].map((rows) => nearestDistances(rows, real.training));
  return Object.entries({ least: 0, "5th percentile": 0.05, median: 0.5 }).map(([which, share]) => {
    const at = Math.floor(share * ours.length);
    const name = `${which} distance to a training row, against held-out rows'`;
    return { name, gan: ours[at], reference: theirs[at], passed: ours[at] >= theirs[at] };
  });
}

/** Judges the weights as saved, through the code that the page runs. */
export function check(
  weights: Weights,
  real: Split,
  data: Gaussian,
  encoders: SyntheticEncoder,
  slope: number,
  random: Random,
): Check[] {
  const draw = (row: () => number[]): Split => ({
    training: new Matrix(range(real.training.rows).map(row)),
    heldOut: new Matrix(range(real.heldOut.rows).map(row)),
  });
  const gan = draw(() => generateRow(weights, slope, random));
  const white = draw(() => random.normals(data.mean.length));
  const gaussian = { training: data.colour(white.training), heldOut: data.colour(white.heldOut) };
  return [
    ...twoSampleChecks(real, gan, gaussian, data, slope, random),
    ...spreadChecks(real.heldOut, gan.heldOut, encoders),
    ...nearnessChecks(real, gan.heldOut),
  ];
}
