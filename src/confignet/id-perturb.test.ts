import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { manifest } from "../../bench/node";
import { mean, range } from "../base/maths";
import { addNoise, createGuard, idPerturb, liveIdentityIds } from "./id-perturb";
import { createRandom } from "../base/random";
import { dot, norm, unit } from "../base/vectors";

const SEEDED = { seed: 1, numRuns: 200 };
const bound = fc.double({ min: 0, max: 1, noNaN: true });
const size = fc.integer({ min: 2, max: 58 });

it("finds the 58 live dimensions in the manifest", () => {
  expect(liveIdentityIds(manifest)).toEqual(range(58).map((i) => `identity.identity${i + 1}`));
});

describe("idPerturb", () => {
  it("keeps the norm and the bound", () => {
    const holds = fc.property(fc.integer(), size, bound, (seed, length, lb) => {
      const random = createRandom(seed);
      const identity = unit(random.normals(length));
      const sample = idPerturb(identity, lb, random);
      expect(norm(sample)).toBeCloseTo(1, 9);
      expect(dot(sample, identity)).toBeGreaterThanOrEqual(lb - 1e-9);
    });
    fc.assert(holds, SEEDED);
  });

  it("changes nothing at lb 1", () => {
    const identity = unit(createRandom(1).normals(58));
    expect(idPerturb(identity, 1, createRandom(2))).toEqual(identity);
  });

  it("draws the cosine uniformly, and favours no direction", () => {
    const random = createRandom(3);
    const identity = unit(random.normals(58));
    const samples = range(4000).map(() => idPerturb(identity, 0.6, random));
    const cosines = samples.map((sample) => dot(sample, identity)).sort((a, b) => a - b);
    for (const share of [0.1, 0.5, 0.9]) expect(Math.abs(cosines[share * 4000] - 0.6 - 0.4 * share)).toBeLessThan(0.01);
    const centre = identity.map((_, i) => mean(samples.map((sample) => sample[i])));
    expect(dot(unit(centre), identity)).toBeGreaterThan(0.999);
  });
});

describe("the guard", () => {
  const guardedBound = (identities: number[][], index: number, lb: number) =>
    createGuard(identities.length, (i) => identities[i])(index, lb);

  it("leaves no sample nearer another identity", () => {
    const holds = fc.property(fc.integer(), size, fc.integer({ min: 2, max: 12 }), bound, (seed, length, count, lb) => {
      const random = createRandom(seed);
      const identities = range(count).map(() => unit(random.normals(length)));
      identities.forEach((identity, index) => {
        const guarded = guardedBound(identities, index, lb);
        expect(guarded).toBeGreaterThanOrEqual(lb);
        const sample = idPerturb(identity, guarded, random);
        expect(Math.max(...identities.map((other) => dot(sample, other)))).toBeCloseTo(dot(sample, identity), 9);
      });
    });
    fc.assert(holds, SEEDED);
  });

  it("is the cosine of half the angle, and no tighter", () => {
    const at = (...angles: number[]) => angles.map((angle) => [Math.cos(angle), Math.sin(angle)]);
    expect(guardedBound(at(0, 2, 1), 0, 0.6)).toBeCloseTo(Math.cos(0.5), 12);
    expect(guardedBound(at(0, 2), 0, 0.6)).toBe(0.6);
    expect(guardedBound(at(0), 0, 0.2)).toBe(0.2);
    expect(guardedBound(at(1, 1), 0, 0.6)).toBeCloseTo(1, 12);
  });
});

it("noise keeps the norm but little of the identity", () => {
  const random = createRandom(4);
  const identity = unit(random.normals(58));
  const samples = range(500).map(() => addNoise(identity, random));
  for (const sample of samples) expect(norm(sample)).toBeCloseTo(1, 9);
  expect(mean(samples.map((sample) => dot(sample, identity)))).toBeCloseTo(1 / Math.sqrt(59), 1);
});
