import { clamp } from "../base/maths";
import { lazy, memoize } from "../base/memo";
import { type Random, createRandom } from "../base/random";
import { addNoise, createGuard, idPerturb, liveIdentityIds } from "../confignet/id-perturb";
import type { Model } from "../confignet/model";
import { drawFace } from "../confignet/new-face";
import { type Parameter, type Theta, factorOf } from "../confignet/parameters";
import { recoverTheta } from "../confignet/recover";
import type { Latent } from "../networks/plan";
import type { Weights } from "../networks/weights";
import { createIdentityReader } from "./identity-reader";
import { type DatasetOptions, isGuarded } from "./options";

/**
 * A sample takes each group from another new face, its donor. Expression, light and hair each hint at a donor's sex and
 * age, and from one donor the hints would add up to a different person.
 */
const DONATIONS = [["pose", "eye_rotation", "background"], ["expression"], ["illumination"], ["hair_style"]];
const VARIED_FACTORS = DONATIONS.flat();
/** Hair style and detail carry some identity, so a sample keeps this correlation with its identity's own. */
const KEPT = 0.9;

export interface Sample {
  latent: Latent;
  /** Exact: outside `detail`, the latent is E_S of these. */
  theta: Theta;
}

/** Identities and samples are numbered from 0. Each depends on the options and its numbers alone. */
export interface DatasetPlan {
  /** The keys of every sample's θ, in order. */
  labels: string[];
  /** The bound really used: 1 for "none", and −1 for "noise", which has none. */
  lb(identity: number): number;
  sample(identity: number, sample: number): Sample;
}

/** Mixes two draws of a zero-mean quantity without narrowing its spread. */
const correlated = (own: number, other: number): number => KEPT * own + Math.sqrt(1 - KEPT * KEPT) * other;

function vary({ factor, min, max }: Parameter, own: number, donated: number): number {
  // The live dimensions are set afterwards, and alone make up the unit vector.
  if (factor === "identity") return 0;
  if (factor === "hair_style") return clamp(correlated(own, donated), min, max);
  return VARIED_FACTORS.includes(factor) ? donated : own;
}

function encode({ encoders }: Model, detail: number[], theta: Theta): Latent {
  const z = [...detail];
  for (const encoder of encoders) {
    encoder.encode(encoder.ids.map((id) => theta[id])).forEach((value, i) => (z[encoder.factor.offset + i] = value));
  }
  return { z, pose: [theta["pose.yaw"], theta["pose.pitch"]] };
}

/** Each parameter has its own stream, so setting one range changes nothing else. */
const drawRanges = ({ ranges, seed }: DatasetOptions, varied: boolean, ...key: number[]): Theta =>
  Object.fromEntries(
    Object.entries(ranges)
      .filter(([id]) => VARIED_FACTORS.includes(factorOf(id)) === varied)
      .map(([id, [low, high]]) => [id, createRandom("range", id, seed, ...key).uniform(low, high)]),
  );

function checkIndex(name: string, index: number, count: number): void {
  if (!Number.isInteger(index) || index < 0 || index >= count) throw new RangeError(`The set has no ${name} ${index}.`);
}

export function planDataset(model: Model, gan: Weights, options: DatasetOptions): DatasetPlan {
  const { manifest, encoders } = model;
  const { seed, method } = options;
  const parameters = [...model.parameters.values()];
  const live = liveIdentityIds(manifest);
  const readIdentity = createIdentityReader(model);

  const faceOf = (identity: number) => drawFace(gan, manifest, createRandom("identity", seed, identity));
  const guard = lazy(() => createGuard(options.identities, (identity) => readIdentity(faceOf(identity).z)));

  function lb(identity: number): number {
    checkIndex("identity", identity, options.identities);
    if (isGuarded(options)) return guard()(identity, options.lb);
    return { idperturb: options.lb, none: 1, noise: -1 }[method];
  }

  const person = memoize((identity: number) => {
    const face = faceOf(identity);
    return {
      lb: lb(identity),
      vector: readIdentity(face.z),
      detail: face.z.slice(0, manifest.detail.size),
      theta: { ...recoverTheta(encoders, face), ...drawRanges(options, false, identity) },
    };
  });

  function donate(factors: string[], random: Random): [string, number][] {
    const needed = encoders.filter(({ factor }) => factors.includes(factor.name));
    const theta = recoverTheta(needed, drawFace(gan, manifest, random));
    return Object.entries(theta).filter(([id]) => factors.includes(factorOf(id)));
  }

  function sample(identity: number, index: number): Sample {
    const own = person(identity);
    checkIndex("sample", index, options.perIdentity);
    const random = createRandom("sample", seed, identity, index);
    const donated = Object.fromEntries(DONATIONS.flatMap((factors) => donate(factors, random)));
    const { z } = drawFace(gan, manifest, random);
    const vector = method === "noise" ? addNoise(own.vector, random) : idPerturb(own.vector, own.lb, random);
    const theta = {
      ...Object.fromEntries(parameters.map((p) => [p.id, vary(p, own.theta[p.id], donated[p.id])])),
      ...Object.fromEntries(live.map((id, i) => [id, vector[i]])),
      ...drawRanges(options, true, identity, index),
    };
    const detail = own.detail.map((value, i) => correlated(value, z[i]));
    return { latent: encode(model, detail, theta), theta };
  }

  return { labels: parameters.map(({ id }) => id), lb, sample };
}
