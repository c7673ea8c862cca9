// Tells hair from what lies behind it by colour: a linear discriminant between the two, fitted around each cell.
import { type Field, createField } from "../../base/field";
import { weightedBlur } from "../../base/filters";
import { dot, solveSymmetric } from "../../base/vectors";

/** The reach of the colours' statistics, in the frame's units. */
const WINDOW = 4;
/** The variance of each channel that is taken for noise. */
const NOISE = 3e-4;
/** Dye on the background shows more than a gap in the hair's, so the hair's own variance counts for less. */
const HAIR_VARIANCE = 0.3;
/** The channels of each of a covariance's six values. */
const [FIRST, SECOND] = [
  [0, 0, 0, 1, 1, 2],
  [0, 1, 2, 1, 2, 2],
];
const MOMENTS = 9;

/** Three means and six covariances of the colours that have weight. */
function localMoments(rgb: Field, weights: Float32Array): Float32Array {
  const products = createField(rgb, MOMENTS);
  for (let cell = 0; cell < weights.length; cell++) {
    for (let c = 0; c < 3; c++) products.data[MOMENTS * cell + c] = rgb.data[3 * cell + c];
    for (let k = 0; k < 6; k++)
      products.data[MOMENTS * cell + 3 + k] = rgb.data[3 * cell + FIRST[k]] * rgb.data[3 * cell + SECOND[k]];
  }
  const { data } = weightedBlur(products, weights, WINDOW);
  for (let at = 0; at < data.length; at += MOMENTS)
    for (let k = 0; k < 6; k++) data[at + 3 + k] -= data[at + FIRST[k]] * data[at + SECOND[k]];
  return data;
}

/** What is known of each cell before its colour is looked at. */
export interface MattePrior {
  /** How far it is a sample of pure hair, and of no hair. */
  hair: Float32Array;
  clear: Float32Array;
  /** Its share of hair, and that guess's variance. */
  share: Float32Array;
  variance: Float32Array;
}

export interface Unmixed {
  /** The weights of red, green and blue, and the constant, that give a pixel's share of hair. */
  weights: Field;
  /** The mean colours of the hair nearby, and of all else. */
  local: Field;
  behind: Field;
}

/** Where the two colours are alike, the prior stands. */
export function unmix(rgb: Field, prior: MattePrior): Unmixed {
  const [hair, rest] = [prior.hair, prior.clear].map((samples) => localMoments(rgb, samples));
  const [weights, local, behind] = [4, 3, 3].map((channels) => createField(rgb, channels));
  const [covariance, difference, direction] = [6, 3, 3].map((length) => new Float64Array(length));
  for (let cell = 0, at = 0; cell < prior.share.length; cell++, at += MOMENTS) {
    for (let k = 0; k < 6; k++)
      covariance[k] = rest[at + 3 + k] + HAIR_VARIANCE * hair[at + 3 + k] + (FIRST[k] === SECOND[k] ? NOISE : 0);
    for (let c = 0; c < 3; c++)
      difference[c] = (local.data[3 * cell + c] = hair[at + c]) - (behind.data[3 * cell + c] = rest[at + c]);
    solveSymmetric(covariance, difference, direction);
    // The colour's estimate has a variance of 1 / (direction · difference). Each estimate counts by its precision.
    const ofPrior = 1 / (1 + prior.variance[cell] * dot(direction, difference));
    let constant = ofPrior * prior.share[cell];
    for (let c = 0; c < 3; c++)
      constant -= rest[at + c] * (weights.data[4 * cell + c] = ofPrior * prior.variance[cell] * direction[c]);
    weights.data[4 * cell + 3] = constant;
  }
  return { weights, local, behind };
}
