import fc from "fast-check";
import { expect, test } from "vitest";
import { largestGap, noise } from "../../../test/numbers";
import { createField, gridOver, luma, scalarField, valueAt } from "../../base/field";
import { guidedValue } from "../../base/filters";
import { apply, invert, squareAt } from "../../base/geometry";
import { LEFT_SIDE, OVAL, RIGHT_SIDE } from "../../base/landmarks";
import { clamp, mix } from "../../base/maths";
import { CLASSES } from "../../vision/parsing";
import { inScene, measureScene } from "../shared/scene-colour";
import { paintStrokes } from "./brush";
import { fromLogit, hairColour, valuesForColour } from "./colour";
import { ownership } from "./ownership";
import { DYE_PARAMETERS } from "./recipe";
import { unmix } from "./unmix";

const SEEDED = { seed: 1, numRuns: 40 };
const number = (min, max) => fc.double({ min, max, noNaN: true });
const colour = (min = 0, max = 1) => fc.array(number(min, max), { minLength: 3, maxLength: 3 });
const gridOf = (width, height, step = 1) => gridOver({ x: 0, y: 0, width, height }, step);

function pictureOf(grid, valueOf) {
  const rgb = createField(grid, 3);
  rgb.data.forEach((_, at) => (rgb.data[at] = valueOf(Math.floor(at / 3), at % 3)));
  return rgb;
}

test("any picked colour is read back, from values that are within their limits", () => {
  const property = fc.property(colour(), (picked) => {
    const values = valuesForColour(picked);
    expect(largestGap(hairColour(values).map(fromLogit), picked)).toBeLessThan(1e-6);
    for (const { id, low, high } of DYE_PARAMETERS.filter(({ id }) => id in values))
      expect(clamp(values[id], low, high)).toBe(values[id]);
  });
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [[bits & 1, (bits >> 1) & 1, bits >> 2]]);
  fc.assert(property, { ...SEEDED, examples: corners });
});

const strip = gridOf(40, 4);
const truth = scalarField(strip, (x) => clamp((x - 17) / 6, 0, 1)).data;

/** The shares that are found from a mask whose edge is hard, and 2 cells out. */
function sharesFound(hair, behind) {
  const rgb = pictureOf(strip, (cell, c) => mix(behind[c], hair[c], truth[cell]));
  const share = scalarField(strip, (x) => Number(x > 18)).data;
  const { weights } = unmix(rgb, {
    hair: truth.map((value) => Number(value === 1)),
    clear: truth.map((value) => Number(value === 0)),
    share,
    variance: share.map(() => 0.3),
  });
  return { share, found: truth.map((_, cell) => guidedValue(weights.data, 4 * cell, rgb.data, 3 * cell)) };
}

test("the matte finds the true mix of two colours, whichever is the lighter", () => {
  const property = fc.property(colour(0, 0.3), colour(0.5, 1), (dark, light) => {
    expect(largestGap(sharesFound(dark, light).found, truth)).toBeLessThan(0.03);
    expect(largestGap(sharesFound(light, dark).found, truth)).toBeLessThan(0.03);
  });
  fc.assert(property, SEEDED);
});

test("where hair and background are of one colour, the parser's mask stands", () => {
  const property = fc.property(colour(), (both) => {
    const { share, found } = sharesFound(both, both);
    expect(largestGap(found, share)).toBeLessThan(0.02);
  });
  fc.assert(property, SEEDED);
});

test("a stroke covers its path and no more, however the photo lies, and the last one wins", () => {
  const place = fc.tuple(number(20, 44), number(20, 44));
  const property = fc.property(place, place, number(0.5, 8), number(-3, 3), (from, to, scale, angle) => {
    const toPhoto = squareAt([300, 200], 64 * scale, angle, 64);
    const stroke = (erase, ...points) => ({ erase, radius: 5 * scale, points: points.map((at) => apply(toPhoto, at)) });
    const added = paintStrokes(gridOf(64, 64), [stroke(false, from, to)], invert(toPhoto));
    expect(valueAt(added, mix(from[0], to[0], 0.5), mix(from[1], to[1], 0.5))).toBe(1);
    expect(valueAt(added, Math.max(from[0], to[0]) + 7, from[1])).toBe(0);
    const erased = paintStrokes(gridOf(64, 64), [stroke(false, from, to), stroke(true, to)], invert(toPhoto));
    expect(valueAt(erased, ...to)).toBe(-1);
  });
  fc.assert(property, SEEDED);
});

function faceAt(x, y) {
  const mesh = new Float32Array(3 * 478);
  for (const point of OVAL) mesh.set([x, y], 3 * point);
  for (const point of LEFT_SIDE) mesh.set([x + 30, y], 3 * point);
  for (const point of RIGHT_SIDE) mesh.set([x - 30, y], 3 * point);
  return mesh;
}

test("hair between two heads is shared out once, and divides where its colour changes", () => {
  const grid = gridOf(300, 100, 2);
  const [left, right] = [faceAt(50, 50), faceAt(250, 50)];
  const property = fc.property(number(125, 175), (border) => {
    const lightness = scalarField(grid, (x) => (x < border ? 0.1 : 0.7)).data;
    const rgb = pictureOf(grid, (cell) => lightness[cell]);
    const heads = scalarField(grid, () => 1);
    const [first, second] = [ownership(rgb, heads, left, [right]), ownership(rgb, heads, right, [left])];
    expect(first.every((share, cell) => Math.abs(share + second[cell] - 1) < 1e-3)).toBe(true);
    expect([-8, 8].map((by) => valueAt(createField(grid, 1, first), border + by, 50))).toEqual([1, 0]);
  });
  fc.assert(property, { ...SEEDED, numRuns: 10 });
});

test("hair that no path joins to the face is nobody's", () => {
  const grid = gridOf(300, 100, 2);
  const heads = scalarField(grid, (x) => Number(x < 120 || x > 180));
  const own = createField(grid, 1, ownership(createField(grid, 3), heads, faceAt(50, 50), []));
  expect([110, 200].map((x) => valueAt(own, x, 50))).toEqual([1, 0]);
});

const square = gridOf(32, 32);
const allSkin = createField(square, CLASSES.length);
allSkin.data.forEach((_, at) => (allSkin.data[at] = Number(CLASSES[at % CLASSES.length] === "skin")));
const specks = noise(3 * 32 * 32, 1).map((value) => clamp(0.5 + value / 2, 0, 1));

test("in a toned monochrome picture, every colour takes the picture's tone", () => {
  const property = fc.property(colour(0.75, 1), colour(0.1, 1), (tone, invented) => {
    const scene = measureScene(
      pictureOf(square, (cell, c) => tone[c] * specks[cell]),
      allSkin,
    );
    const seen = inScene(scene, invented);
    expect(largestGap(...[seen, tone].map((each) => each.map((value) => value / luma(each))))).toBeLessThan(0.01);
  });
  fc.assert(property, SEEDED);
});

test("dimming a picture dims its white alike, and leaves its saturation", () => {
  const dimmed = (gain) =>
    measureScene(
      pictureOf(square, (cell, c) => gain * specks[3 * cell + c]),
      allSkin,
    );
  const property = fc.property(number(0.15, 0.5), (gain) => {
    expect(dimmed(gain).white / gain).toBeCloseTo(dimmed(0.5).white / 0.5, 3);
    expect(dimmed(gain).saturation).toBe(1);
  });
  fc.assert(property, SEEDED);
});

test("a small dark face on a wide grey ground is not taken for a toned picture", () => {
  const grid = gridOf(200, 200);
  const parts = [
    { name: "eyes", until: 80, colour: [0.3, 0.3, 0.3] },
    { name: "lips", until: 240, colour: [0.42, 0.24, 0.27] },
    { name: "skin", until: 4000, colour: [0.38, 0.27, 0.22] },
    { name: "background", until: Infinity, colour: [0.85, 0.85, 0.85] },
  ];
  const partOf = (cell) => parts.find(({ until }) => cell < until);
  const classes = createField(grid, CLASSES.length);
  for (let cell = 0; cell < 200 * 200; cell++)
    classes.data[cell * CLASSES.length + CLASSES.indexOf(partOf(cell).name)] = 1;
  expect(
    measureScene(
      pictureOf(grid, (cell, c) => partOf(cell).colour[c]),
      classes,
    ).saturation,
  ).toBe(1);
});
