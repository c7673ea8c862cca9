import { clamp, range } from "../base/maths";

export const BINS = 2000;

/** Cosine scores, kept as a histogram over −1..1 and two sums, so that any number of them fits. */
export class Scores {
  readonly bins = new Float64Array(BINS);
  count = 0;
  private total = 0;
  private squares = 0;

  /** `weight` is how many pairs this one stands for. */
  add(score: number, weight = 1): void {
    this.bins[clamp(Math.floor(((score + 1) / 2) * BINS), 0, BINS - 1)] += weight;
    this.count += weight;
    this.total += weight * score;
    this.squares += weight * score * score;
  }

  get mean(): number {
    return this.total / this.count;
  }

  get deviation(): number {
    return Math.sqrt(Math.max(0, this.squares / this.count - this.mean ** 2));
  }
}

interface Errors {
  /** The share of impostor pairs accepted. */
  falseMatches: number;
  /** The share of genuine pairs refused. */
  falseNonMatches: number;
}

/** The errors with the threshold at each bin's edge, lowest first. */
function errorCurve(genuine: Scores, impostor: Scores): Errors[] {
  let [refused, accepted] = [0, impostor.count];
  return range(BINS + 1).map((edge) => {
    if (edge > 0) [refused, accepted] = [refused + genuine.bins[edge - 1], accepted - impostor.bins[edge - 1]];
    return { falseMatches: Math.max(0, accepted / impostor.count), falseNonMatches: refused / genuine.count };
  });
}

export interface Separation {
  /** The error where false matches and false non-matches are equal. */
  eer: number;
  /** The lowest share of false non-matches with at most 1% false matches. */
  fmr100: number;
  /** Fisher's discriminant ratio. */
  fdr: number;
  /** At the best threshold, with genuine and impostor pairs weighing the same. */
  accuracy: number;
}

/** Null unless there are pairs of both kinds. */
export function separation(genuine: Scores, impostor: Scores): Separation | null {
  if (!genuine.count || !impostor.count) return null;
  const curve = errorCurve(genuine, impostor);
  const gap = (errors: Errors) => Math.abs(errors.falseMatches - errors.falseNonMatches);
  const meanError = (errors: Errors) => (errors.falseMatches + errors.falseNonMatches) / 2;
  const between = (genuine.mean - impostor.mean) ** 2;
  return {
    eer: meanError(curve.reduce((best, errors) => (gap(errors) < gap(best) ? errors : best))),
    fmr100: Math.min(
      ...curve.filter(({ falseMatches }) => falseMatches <= 0.01).map((errors) => errors.falseNonMatches),
    ),
    fdr: between && between / (genuine.deviation ** 2 + impostor.deviation ** 2),
    accuracy: 1 - Math.min(...curve.map(meanError)),
  };
}
