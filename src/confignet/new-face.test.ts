import { createHash } from "node:crypto";
import fc from "fast-check";
import { Matrix } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { gan, ganBytes, ganFile, model } from "../../bench/latent-gan";
import { mean, range } from "../base/maths";
import { liveIdentityIds } from "./id-perturb";
import { lookAlike, parseLatentGan, sampleFace } from "./new-face";
import { recoverTheta } from "./recover";
import { distanceBetween, dot, norm, unit } from "../base/vectors";

const { manifest, encoders, parameters } = model;

it("ships the weights that the GAN's manifest names", () => {
  expect(ganBytes.length).toBe(ganFile.bytes);
  expect(createHash("sha256").update(ganBytes).digest("hex")).toBe(ganFile.sha256);
});

it("says where a GAN's manifest is wrong", () => {
  expect(() => parseLatentGan({ ...ganFile, paths: ["../other.bin"] })).toThrow(/paths\.0/);
  expect(() => parseLatentGan(null)).toThrow(/top level/);
});

describe("sampleFace", () => {
  it("gives each seed its own drawable face, every time", () => {
    const holds = fc.property(fc.integer(), fc.double({ min: 0.1, max: 1.5, noNaN: true }), (seed, variety) => {
      const face = sampleFace(gan, manifest, seed, variety);
      expect(face.z.filter(Number.isFinite)).toHaveLength(manifest.latentSize);
      expect(manifest.pose.every(({ low, high }, i) => face.pose[i] >= low && face.pose[i] <= high)).toBe(true);
      expect(sampleFace(gan, manifest, seed, variety)).toEqual(face);
      expect(sampleFace(gan, manifest, seed + 1, variety).z).not.toEqual(face.z);
    });
    fc.assert(holds, { seed: 1, numRuns: 30 });
  });

  it("spreads faces further as variety rises, from one face at 0", () => {
    const gaps = [0, 0.5, 1, 1.5].map((variety) =>
      mean(
        range(10).map((i) =>
          distanceBetween(sampleFace(gan, manifest, i, variety).z, sampleFace(gan, manifest, 10 + i, variety).z),
        ),
      ),
    );
    expect(gaps[0]).toBe(0);
    for (const i of [1, 2, 3]) expect(gaps[i]).toBeGreaterThan(1.2 * gaps[i - 1]);
  });

  it("keeps the photos' spread of skin tone and pose, and their split into smiling and not", () => {
    const needed = encoders.filter(({ factor }) => ["texture", "expression"].includes(factor.name));
    const thetas = range(300).map((seed) => recoverTheta(needed, sampleFace(gan, manifest, seed)));
    for (const id of ["texture.lightness", "pose.yaw", "pose.pitch"]) {
      const deviation = Matrix.rowVector(thetas.map((theta) => theta[id])).standardDeviation();
      expect(Math.abs(deviation / parameters.get(id)!.spread - 1)).toBeLessThan(0.15);
    }
    // A Gaussian of the same spread puts 40% of faces here.
    const halfSmiles = thetas.filter((theta) => Math.abs(theta["expression.mouthSmileLeft"] - 0.45) < 0.2);
    expect(halfSmiles.length / thetas.length).toBeLessThan(0.3);
  });
});

it("turns only the live identity of a look-alike, within the bound and at its own length", () => {
  const ids = liveIdentityIds(manifest);
  const start = recoverTheta(encoders, sampleFace(gan, manifest, 1, 0.7));
  const before = ids.map((id) => start[id]);
  const holds = fc.property(fc.double({ min: 0, max: 0.99, noNaN: true }), fc.integer(), (lb, seed) => {
    const changed = lookAlike(model, start, lb, seed);
    const after = Object.values(changed);
    expect(Object.keys(changed)).toEqual(ids);
    expect(after).not.toEqual(before);
    expect(norm(after)).toBeCloseTo(norm(before), 9);
    expect(dot(unit(after), unit(before))).toBeGreaterThanOrEqual(lb - 1e-9);
  });
  fc.assert(holds, { seed: 1 });
});
