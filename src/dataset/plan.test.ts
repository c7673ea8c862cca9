import fc from "fast-check";
import { Matrix } from "ml-matrix";
import { expect, it } from "vitest";
import { gan, model } from "../../bench/latent-gan";
import { liveIdentityIds } from "../confignet/id-perturb";
import { sampleFace } from "../confignet/new-face";
import { recoverTheta } from "../confignet/recover";
import { dot, norm, unit } from "../base/vectors";
import { range } from "../base/maths";
import { type Theta, factorOf } from "../confignet/parameters";
import { createIdentityReader } from "./identity-reader";
import { type DatasetInput, parseDatasetOptions } from "./options";
import { planDataset } from "./plan";

const plan = (input: Partial<DatasetInput> = {}) =>
  planDataset(model, gan, parseDatasetOptions({ identities: 6, perIdentity: 4, seed: 5, ...input }, model.parameters));
const vectorOf = (theta: Theta) => liveIdentityIds(model.manifest).map((id) => theta[id]);

it("gives the same samples in any order, and others for another seed", () => {
  const keys = range(6).flatMap((identity) => range(2).map((sample) => [identity, sample]));
  const inOrder = plan();
  const whole = new Map(keys.map((key) => [key, inOrder.sample(key[0], key[1])]));
  const holds = fc.property(fc.shuffledSubarray(keys, { minLength: 1, maxLength: 4 }), (shard) => {
    const fresh = plan();
    for (const key of shard) expect(fresh.sample(key[0], key[1])).toEqual(whole.get(key));
  });
  fc.assert(holds, { seed: 1, numRuns: 4 });
  expect(plan({ seed: 6 }).sample(0, 0).latent).not.toEqual(inOrder.sample(0, 0).latent);
});

it("labels a sample with the θ that its latent holds", () => {
  const { labels, sample } = plan();
  const { latent, theta } = sample(2, 3);
  expect(Object.keys(theta)).toEqual(labels);
  expect(latent.z).toHaveLength(model.manifest.latentSize);
  const encoded = model.encoders.flatMap((encoder) => [...encoder.encode(encoder.ids.map((id) => theta[id]))]);
  expect(latent.z.slice(model.manifest.detail.size)).toEqual(encoded);
  expect(latent.pose).toEqual([theta["pose.yaw"], theta["pose.pitch"]]);
});

it("keeps the person and varies the rest", () => {
  const { labels, sample } = plan({ lb: 1 });
  const [a, b] = [sample(1, 0), sample(1, 1)];
  const varied = new Set(labels.filter((id) => a.theta[id] !== b.theta[id]).map(factorOf));
  expect(varied).toEqual(new Set(["pose", "hair_style", "expression", "eye_rotation", "illumination", "background"]));
  expect(a.latent.z[0]).not.toBe(b.latent.z[0]);
  expect(plan({ method: "none" }).sample(1, 0)).toEqual(a);
});

it("gives one identity the photos' whole spread of poses", () => {
  const { sample } = plan({ perIdentity: 150 });
  const deviations = new Matrix(range(150).map((i) => sample(0, i).latent.pose)).standardDeviation("column");
  model.manifest.pose.forEach(({ spread }, i) => expect(deviations[i]).toBeGreaterThan(0.85 * spread));
});

it("keeps guarded samples nearest their own identity, and lets others stray to lb", () => {
  const [still, guarded, loose] = [plan({ lb: 1 }), plan({ lb: 0 }), plan({ lb: 0, allowOverlap: true })];
  const centres = range(6).map((identity) => vectorOf(still.sample(identity, 0).theta));
  for (const identity of range(6)) {
    const nearest = Math.max(...centres.toSpliced(identity, 1).map((other) => dot(other, centres[identity])));
    expect(guarded.lb(identity)).toBeCloseTo(Math.cos(Math.acos(nearest) / 2), 9);
    expect(loose.lb(identity)).toBe(0);
    for (const sample of range(4)) {
      const vector = vectorOf(guarded.sample(identity, sample).theta);
      const cosines = centres.map((centre) => dot(centre, vector));
      expect(norm(vector)).toBeCloseTo(1, 9);
      expect(cosines[identity]).toBeGreaterThanOrEqual(guarded.lb(identity));
      expect(cosines[identity]).toBe(Math.max(...cosines));
    }
  }
  const strayed = range(4).map((sample) => dot(centres[0], vectorOf(loose.sample(0, sample).theta)));
  expect(Math.min(...strayed)).toBeLessThan(guarded.lb(0));
  expect(dot(centres[0], vectorOf(plan({ method: "noise" }).sample(0, 0).theta))).toBeLessThan(0.5);
});

it("draws a user's range for each sample, or once an identity for what an identity keeps", () => {
  const { sample } = plan({
    ranges: { "pose.yaw": [0.2, 0.3], "hair_colour.melanin": [0, 0.1], "pose.pitch": [0, 0] },
  });
  const samples = range(2).flatMap((identity) => range(3).map((i) => sample(identity, i)));
  const distinct = (id: string) => new Set(samples.map(({ theta }) => theta[id])).size;
  for (const { latent, theta } of samples) {
    expect(Math.abs(theta["pose.yaw"] - 0.25)).toBeLessThanOrEqual(0.05);
    expect(Math.abs(theta["hair_colour.melanin"] - 0.05)).toBeLessThanOrEqual(0.05);
    expect(latent.pose).toEqual([theta["pose.yaw"], 0]);
  }
  expect([distinct("pose.yaw"), distinct("hair_colour.melanin")]).toEqual([6, 2]);
});

it("refuses numbers outside the set", () => {
  const { lb, sample } = plan();
  for (const call of [() => lb(6), () => sample(-1, 0), () => sample(0, 4), () => sample(0.5, 0)]) {
    expect(call).toThrow(RangeError);
  }
});

it("reads nearly the identity that recovery finds", () => {
  const read = createIdentityReader(model);
  for (const face of range(5).map((seed) => sampleFace(gan, model.manifest, seed))) {
    expect(dot(read(face.z), unit(vectorOf(recoverTheta(model.encoders, face))))).toBeGreaterThan(0.99);
  }
});
