import fc from "fast-check";
import { expect, it } from "vitest";
import { mean, range } from "./maths";
import { createRandom } from "./random";

const key = fc.array(fc.oneof(fc.maxSafeInteger(), fc.string()), { maxLength: 4 });

it("gives the same numbers exactly when the keys are the same", () => {
  const holds = fc.property(key, key, (a, b) => {
    expect(createRandom(...a).normals(3)).toEqual(createRandom(...a).normals(3));
    expect(createRandom(...a).uniform() === createRandom(...b).uniform()).toBe(JSON.stringify(a) === JSON.stringify(b));
  });
  fc.assert(holds, { seed: 1 });
  expect(createRandom(1, 23).uniform()).not.toBe(createRandom(12, 3).uniform());
});

it("starts neighbouring keys on independent standard normals", () => {
  const firsts = range(5000).map((i) => createRandom(7, i).normals(1)[0]);
  expect(mean(firsts)).toBeCloseTo(0, 1);
  expect(mean(firsts.map((x) => x * x))).toBeCloseTo(1, 1);
  expect(mean(firsts.slice(1).map((x, i) => x * firsts[i]))).toBeCloseTo(0, 1);
});

it("fills a uniform range", () => {
  const random = createRandom(1);
  const values = range(2000).map(() => random.uniform(-2, 3));
  expect(Math.min(...values)).toBeCloseTo(-2, 1);
  expect(Math.max(...values)).toBeCloseTo(3, 1);
});
