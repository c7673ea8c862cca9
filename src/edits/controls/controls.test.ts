import fc from "fast-check";
import { expect, test } from "vitest";
import { readJson, readModel } from "../../../bench/node";
import { createFace } from "../../document/work";
import { listGroups } from "./catalogue";
import { EXPRESSION_DIALS, POSE_DIALS, linkedDial } from "./dials";
import { HANDLES, HEAD, dragHandle } from "./handles";
import { limitsFor } from "./limits";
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
  expect(ids.toSorted()).toEqual([...model.parameters.keys()].sort());
  for (const face of faces) expectWithin(face, face.start);
});

test("a dial reads what it wrote, stays within limits, and comes back to the start", () => {
  const dials = [
    ...EXPRESSION_DIALS,
    ...POSE_DIALS,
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
