import { createRandom } from "../base/random";
import { distanceBetween, dot, unit } from "../base/vectors";
import { mean, range, sum } from "../base/maths";
import type { Measurement } from "./measure";
import { PairScores, pairsOf } from "./pairs";
import { BINS, type Scores, type Separation, separation } from "./scores";

/** A sample is consistent when its cosine to its identity's mean embedding reaches this. */
export const CONSISTENT_COSINE = 0.3;
const SHOWN_BINS = 50;

export interface Distribution {
  mean: number;
  deviation: number;
  /** The share of pairs in equal bins from −1 to 1. */
  histogram: number[];
}

/** Measured inside each identity, then averaged over those with two samples or more. */
export interface Variation {
  consistency: number;
  diversity: number;
  /** In radians. */
  yawDeviation: number;
  pitchDeviation: number;
  /** In bits. */
  ageEntropy: number;
  emotionEntropy: number;
}

export interface Group {
  name: string;
  identities: number;
  /** Over pairs inside the group. */
  accuracy: number | null;
}

/** A figure is null where the set is too small to give it. */
export interface Report {
  identities: number;
  images: number;
  genuine: Distribution | null;
  impostor: Distribution | null;
  separation: Separation | null;
  variation: Variation | null;
  groups: Group[];
  /** The deviation of the groups' accuracies, and their largest error over their smallest (null if that is 0). */
  fairness: { std: number; ser: number | null } | null;
}

function sampleDeviation(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

function entropy(classes: number[]): number {
  const shares = [...new Set(classes)].map((kind) => classes.filter((other) => other === kind).length / classes.length);
  return sum(shares.map((share) => share * Math.log2(1 / share)));
}

function variationOf(samples: Measurement[], pairs: Measurement[][]): Variation {
  const centre = unit(samples[0].embedding.map((_, i) => sum(samples.map(({ embedding }) => embedding[i]))));
  return {
    consistency: mean(samples.map(({ embedding }) => Number(dot(embedding, centre) >= CONSISTENT_COSINE))),
    diversity: mean(pairs.map(([a, b]) => distanceBetween(a.features, b.features))),
    yawDeviation: sampleDeviation(samples.map(({ pose }) => pose[0])),
    pitchDeviation: sampleDeviation(samples.map(({ pose }) => pose[1])),
    ageEntropy: entropy(samples.map(({ ageDecade }) => ageDecade)),
    emotionEntropy: entropy(samples.map(({ emotion }) => emotion)),
  };
}

function distributionOf(scores: Scores): Distribution | null {
  if (!scores.count) return null;
  const width = BINS / SHOWN_BINS;
  const histogram = range(SHOWN_BINS).map(
    (i) => sum([...scores.bins.subarray(i * width, (i + 1) * width)]) / scores.count,
  );
  return { mean: scores.mean, deviation: scores.deviation, histogram };
}

function fairnessOf(groups: Group[]): Report["fairness"] {
  const errors = groups.flatMap(({ accuracy }) => (accuracy === null ? [] : [1 - accuracy]));
  if (errors.length < 2) return null;
  const least = Math.min(...errors);
  // Sums of fractional weights leave a little rounding where there was no error at all.
  return { std: sampleDeviation(errors), ser: least > 1e-9 ? Math.max(...errors) / least : null };
}

/** Takes a set an identity at a time. Its memory grows with the number of groups, but not of identities. */
export class ReportBuilder {
  private readonly random = createRandom("report");
  private readonly scores = new PairScores(this.random);
  private readonly groups = new Map<string, { identities: number; scores: PairScores }>();
  private variation: Variation | null = null;
  private varied = 0;
  private identities = 0;
  private images = 0;

  addIdentity(samples: Measurement[], group?: string): void {
    if (!samples.length) return;
    this.identities++;
    this.images += samples.length;
    const embeddings = samples.map(({ embedding }) => embedding);
    this.scores.addIdentity(embeddings);
    if (samples.length > 1) this.average(variationOf(samples, pairsOf(samples, this.random)));
    if (group === undefined) return;
    const members = this.groups.get(group) ?? { identities: 0, scores: new PairScores(this.random) };
    this.groups.set(group, members);
    members.identities++;
    members.scores.addIdentity(embeddings);
  }

  finish(): Report {
    const { genuine, impostor } = this.scores;
    const groups = [...this.groups].map(([name, { identities, scores }]) => ({
      name,
      identities,
      accuracy: separation(scores.genuine, scores.impostor)?.accuracy ?? null,
    }));
    return {
      identities: this.identities,
      images: this.images,
      genuine: distributionOf(genuine),
      impostor: distributionOf(impostor),
      separation: separation(genuine, impostor),
      variation: this.variation,
      groups,
      fairness: fairnessOf(groups),
    };
  }

  private average(next: Variation): void {
    const averages = { ...(this.variation ?? next) };
    this.varied++;
    for (const key of Object.keys(next) as (keyof Variation)[])
      averages[key] += (next[key] - averages[key]) / this.varied;
    this.variation = averages;
  }
}
