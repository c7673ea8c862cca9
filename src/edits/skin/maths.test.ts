import fc from "fast-check";
import { expect, test } from "vitest";
import { createField, eachCell, gridOver, resample, scalarField, valueAt } from "../../base/field";
import { norm } from "../../base/vectors";
import { planBeard } from "../beard/growth";
import { BEARDS } from "../beard/looks";
import { expose, gainBetween } from "../shared/expose";
import { noise } from "../shared/noise";
import { alongLines } from "../shared/along-lines";

const between = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1 });
const GRID = gridOver({ x: 0, y: 0, width: 24, height: 24 }, 0.5);

test("gainBetween is the inverse of expose", () => {
  check(
    between(0, 1),
    between(0, 1),
    (from, to) => void expect(expose(from, gainBetween(from, to))).toBeCloseTo(to, 6),
  );
});

test("resampling gives what sampling does, on and off the field", () => {
  const field = createField(GRID, 2);
  field.data.set(field.data.map((_, i) => noise(i, 0)));
  check(between(-20, 30), between(-20, 30), between(0.5, 4), (x, y, step) => {
    const result = resample(field, { x, y, step, columns: 4, rows: 3 });
    eachCell(result, (u, v, cell) => expect(result.data[2 * cell + 1]).toBeCloseTo(valueAt(field, u, v, 1), 4));
  });
});

test("a line at any angle is found, and specks are not", () => {
  check(between(0, 4), (angle) => {
    const across = (x, y) => (x - 12) * Math.sin(angle) - (y - 12) * Math.cos(angle);
    const line = scalarField(GRID, (x, y) => -Math.exp(-(across(x, y) ** 2)));
    expect(valueAt(alongLines(line, 3), 12, 12)).toBeLessThan(-0.8);
  });
  const specks = scalarField(GRID, (x, y) => noise(4 * x, 4 * y));
  expect(norm(alongLines(specks, 3).data)).toBeLessThan(0.15 * norm(specks.data));
});

const anyBeard = fc.record(
  Object.fromEntries(
    ["amount", "moustache", "cheeks", "stubble"].map((name) => [`beard_style.${name}`, between(-3, 6)]),
  ),
);

test("a beard's plan is empty at the start, and leaves it without a jump", () => {
  check(anyBeard, fc.nat(3), fc.constantFrom(0, -1e-4, 1e-4), (start, which, by) => {
    const id = Object.keys(start)[which];
    const { shaved, added } = planBeard(start, { ...start, [id]: start[id] + by });
    expect(Math.max(...shaved, ...added)).toBeLessThanOrEqual(100 * Math.abs(by));
  });
});

test("a look gives the same beard from any start", () => {
  check(anyBeard, (start) => {
    const [shaved, stubble, moustache, full] = BEARDS.map((look) => planBeard(start, look.values(start)));
    expect(shaved).toMatchObject({ shaved: [1, 1, 1], growth: [0, 0, 0] });
    expect(stubble).toMatchObject({ shaved: [1, 1, 1], added: [1, 1, 1] });
    expect(moustache).toMatchObject({ shaved: [1, 1, 1], growth: [1, 0, 0] });
    expect(full.added).toEqual([1, 1, 1]);
  });
});
