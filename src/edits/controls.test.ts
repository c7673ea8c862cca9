import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readJson, readModel } from "../../bench/node";
import { mix } from "../base/maths";
import { createFace } from "../document/work";
import { SECTIONS, listGroups, parametersOf } from "./catalogue";
import { linkedDial, resetDial } from "./dials";
import { EXPRESSION_DIALS } from "./expression/dials";
import { EXPRESSIONS } from "./expression/looks";
import { HANDLES, HEAD, dragHandle } from "./handles";
import { limitsFor } from "./limits";
import { lookValues } from "./targets";
import { vary } from "./variations";

const model = readModel();
const faces = readJson("public/models/examples.json").flatMap((example) => {
  const { start } = createFace(model, example);
  return [false, true].map((inPhoto) => ({ start, theta: start, limits: limitsFor(model, start, inPhoto) }));
});
const anyFace = fc.constantFrom(...faces);
const share = fc.double({ min: 0, max: 1, noNaN: true });
const expectWithin = ({ limits }, values) => {
  for (const [id, value] of Object.entries(values))
    expect(value > limits[id][0] - 1e-9 && value < limits[id][1] + 1e-9, id).toBe(true);
};

test("every parameter has exactly one slider, whose range holds its start", () => {
  const ids = listGroups(model).flatMap(({ sliders }) =>
    sliders.flatMap(({ parameters }) => parameters.map(({ id }) => id)),
  );
  expect(ids.toSorted()).toEqual([...parametersOf(model).keys()].sort());
  for (const face of faces) expectWithin(face, face.start);
});

test("a dial reads what it wrote, stays within limits, and comes back to the start", () => {
  const dials = [
    ...SECTIONS.flatMap(({ dials = [] }) => dials),
    linkedDial("", ["expression.browDownLeft", "expression.browDownRight"]),
  ];
  const property = fc.property(anyFace, fc.constantFrom(...dials), share, (face, dial, at) => {
    const [low, high] = dial.range(face);
    const values = dial.write(face, low + at * (high - low));
    const theta = { ...face.theta, ...values };
    expect(dial.read(theta)).toBeCloseTo(low + at * (high - low), 6);
    expectWithin(face, values);
    for (const [id, value] of Object.entries(dial.write({ ...face, theta }, dial.read(face.start))))
      expect(value).toBeCloseTo(face.start[id], 6);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("drags and variations stay within limits", () => {
  const offset = fc.integer({ min: -300, max: 300 });
  const property = fc.property(
    anyFace,
    fc.constantFrom(HEAD, ...HANDLES),
    offset,
    offset,
    fc.constantFrom(...listGroups(model)),
    (face, handle, x, y, { factor }) => {
      expectWithin(face, dragHandle(model, face, handle)([x, y]));
      expectWithin(face, vary(model, face, factor, x));
    },
  );
  fc.assert(property, { seed: 1 });
});

describe("one control leaves what another did", () => {
  const [smile, mouth, eyes, , wink] = EXPRESSION_DIALS;
  const moved = (face, values) => ({ ...face, theta: { ...face.theta, ...values } });
  const slide = (face, dial, at) => moved(face, dial.write(face, mix(...dial.range(face), at)));
  const nudge = (face, dial, by) => moved(face, dial.write(face, dial.read(face.theta) + by));
  const blinks = ({ theta }) => [theta["expression.eyeBlinkLeft"], theta["expression.eyeBlinkRight"]];

  test("a wink stays when the eyes open a little, and shut eyes stay shut when the wink moves", () => {
    for (const face of faces) {
      const winking = slide(face, wink, 1);
      for (const by of [-0.02, 0.02])
        expect(wink.read(nudge(winking, eyes, by).theta)).toBeCloseTo(wink.read(winking.theta), 1);
      for (const by of [-0.04, 0.04])
        expect(Math.min(...blinks(nudge(slide(face, eyes, 0), wink, by)))).toBeGreaterThan(0.8);
    }
  });

  test("a small move of any dial moves no parameter far, whatever was set before", () => {
    const dial = fc.constantFrom(...EXPRESSION_DIALS, linkedDial("", wink.ids));
    const property = fc.property(
      anyFace,
      fc.constantFrom(...EXPRESSIONS),
      fc.array(fc.tuple(dial, share), { maxLength: 3 }),
      dial,
      (start, look, earlier, last) => {
        const face = earlier.reduce(
          (state, [each, at]) => slide(state, each, at),
          moved(start, lookValues(look, start)),
        );
        const [low, high] = last.range(face);
        const { theta } = nudge(face, last, last.read(face.theta) > (low + high) / 2 ? -0.001 : 0.001);
        for (const id of last.ids) expect(Math.abs(theta[id] - face.theta[id]), id).toBeLessThan(0.02);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test.each([
    [smile, mouth],
    [mouth, smile],
    [eyes, wink],
    [wink, eyes],
  ])("resetting $label leaves the other dial's work", (dial, other) => {
    for (const face of faces) {
      const alone = slide(face, other, 0.45);
      const both = slide(alone, dial, 0.55);
      const { theta } = moved(both, resetDial(both, dial, EXPRESSION_DIALS));
      const expected = moved(face, other.write(face, other.read(both.theta))).theta;
      for (const id of [...dial.ids, ...other.ids]) expect(theta[id], id).toBeCloseTo(expected[id], 1);
      if (dial === smile)
        expect(theta["expression.mouthLowerDownLeft"]).toBeCloseTo(alone.theta["expression.mouthLowerDownLeft"], 6);
    }
  });
});
