import fc from "fast-check";
import { expect, test } from "vitest";
import { largestGap, noise } from "../../test/numbers";
import { lineIntegralNoise, strandDirections } from "../edits/shared/strands";
import { toneTable } from "../edits/tone/table";
import { createField, gridOver, scalarField } from "./field";
import { blur, guidedValue, guidedWeights, nearestMarked } from "./filters";
import { apply, compose, fitSimilarity, invert, scaling, squareAt } from "./geometry";
import { createPixels } from "../image/pixels";
import { Pyramid } from "../image/pyramid";

const number = (min, max) => fc.double({ min, max, noNaN: true });
const point = fc.tuple(number(-500, 500), number(-500, 500));
const similarity = fc
  .tuple(point, number(0.1, 10), number(-4, 4))
  .map(([centre, side, angle]) => squareAt(centre, side, angle, 1));
const SEEDED = { seed: 1 };

test("similarities compose, invert, and are found again from points", () => {
  const corners = [
    [0, 0],
    [9, 1],
    [2, 7],
  ];
  const property = fc.property(similarity, similarity, point, (first, second, place) => {
    expect(largestGap(apply(compose(first, second), place), apply(second, apply(first, place)))).toBeLessThan(1e-6);
    expect(largestGap(apply(invert(first), apply(first, place)), place)).toBeLessThan(1e-6);
    const fitted = fitSimilarity(
      corners,
      corners.map((corner) => apply(first, corner)),
    );
    expect(largestGap(apply(fitted, place), apply(first, place))).toBeLessThan(1e-6);
  });
  fc.assert(property, SEEDED);
});

test("a flat picture samples flat from anywhere, and hidden colours never bleed", () => {
  const flat = createPixels(37, 21);
  for (let at = 0; at < flat.data.length; at += 4) flat.data.set([200, 100, 50, 255], at);
  const property = fc.property(similarity, (toPhoto) => {
    new Pyramid(flat)
      .sample(toPhoto, 4, "reflect")
      .forEach((value, i) => expect(255 * value).toBeCloseTo(flat.data[i % 3], 2));
  });
  fc.assert(property, SEEDED);
  const edge = { width: 2, height: 1, data: Uint8ClampedArray.of(200, 0, 0, 255, 0, 255, 0, 0) };
  expect([...new Pyramid(edge).level(1).data]).toEqual([200, 0, 0, 128]);
});

test("shrinking is antialiased", () => {
  const stripes = createPixels(512, 512);
  stripes.data.forEach((_, i) => (stripes.data[i] = i % 4 === 3 || i & 4 ? 255 : 0));
  for (const value of new Pyramid(stripes).sample(scaling(5.3), 64, "reflect")) expect(value).toBeCloseTo(0.5, 1);
});

test("distances are within a cell of the true ones, and a blur stays within its input", () => {
  const grid = gridOver({ x: 0, y: 0, width: 24, height: 17 }, 1);
  const property = fc.property(fc.array(fc.nat(24 * 17 - 1), { minLength: 1 }), number(0.5, 30), (sites, sigma) => {
    const field = createField(grid, 1, noise(24 * 17, sites[0]));
    const exact = field.data.map((_, cell) =>
      Math.min(
        ...sites.map((site) => Math.hypot((site % 24) - (cell % 24), Math.floor(site / 24) - Math.floor(cell / 24))),
      ),
    );
    expect(largestGap(nearestMarked(field, (cell) => sites.includes(cell)).distance.data, exact)).toBeLessThan(0.5);
    expect(Math.max(...blur(field, sigma).data)).toBeLessThanOrEqual(Math.max(...field.data));
  });
  fc.assert(property, SEEDED);
});

test("tone tables keep levels in order, and change nothing at rest", () => {
  expect(toneTable({}).every((level, i) => level === i % 256)).toBe(true);
  const property = fc.property(number(-3, 3), number(-2, 2), (exposure, warmth) => {
    const table = toneTable({ "picture.exposure": exposure, "picture.warmth": warmth });
    expect(table.every((level, i) => level <= 255 && (i % 256 === 0 || level >= table[i - 1]))).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test("where a mask is uncertain, the guided filter finds the true mix of the colours on either side", () => {
  const grid = gridOver({ x: 0, y: 0, width: 40, height: 4 }, 1);
  const truth = scalarField(grid, (x) => Math.min(1, Math.max(0, (x - 17) / 6))).data;
  const colour = (low) => fc.array(number(low, low + 0.3), { minLength: 3, maxLength: 3 });
  const property = fc.property(colour(0), colour(0.6), (hair, skin) => {
    const rgb = createField(grid, 3);
    rgb.data.forEach((_, i) => (rgb.data[i] = skin[i % 3] + (hair[i % 3] - skin[i % 3]) * truth[Math.floor(i / 3)]));
    const certainty = truth.map((share) => (share % 1 ? 0.01 : 1));
    const weights = guidedWeights(rgb, truth.map(Math.round), 8, 1e-5, certainty).data;
    const found = truth.map((_, cell) => guidedValue(weights, 4 * cell, rgb.data, 3 * cell));
    expect(largestGap(found, truth)).toBeLessThan(0.05);
  });
  fc.assert(property, SEEDED);
});

test("drawn strands run along a picture's lines", () => {
  const grid = gridOver({ x: 0, y: 0, width: 64, height: 64 }, 1);
  const property = fc.property(number(0, Math.PI), (angle) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const lines = scalarField(grid, (x, y) => 0.1 * Math.sin(0.7 * (y * cos - x * sin)));
    const { data } = lineIntegralNoise(strandDirections(lines), 9);
    const change = (dx, dy) => {
      const step = Math.round(3 * dx) + 64 * Math.round(3 * dy);
      return data.slice(640, -640).reduce((total, value, i) => total + (data[640 + i + step] - value) ** 2, 0);
    };
    expect(change(cos, sin)).toBeLessThan(0.7 * change(-sin, cos));
  });
  fc.assert(property, { ...SEEDED, numRuns: 20 });
});
