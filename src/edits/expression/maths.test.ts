import fc from "fast-check";
import { expect, test } from "vitest";
import { readModel } from "../../../bench/node";
import { FRAME_RECT, gridOver, rectOf, scalarField } from "../../base/field";
import { EYES, INNER_LIPS, NOSE_BASE } from "../../base/landmarks";
import { smoothstep } from "../../base/maths";
import { sketchGrid } from "../inpainting";
import { createSkinMesh } from "../shared/skin-mesh";
import { fitIris } from "./eyes/iris";
import { moveLandmarks } from "./landmarks";
import { gapsOf } from "./openings";

const check = (property, numRuns = 60) => fc.assert(property, { seed: 14, numRuns });
const between = (min, max) => fc.double({ min, max, noNaN: true });

test("a sketch's grid holds its rectangle, suits the networks, and lies on one lattice", () =>
  check(
    fc.property(
      between(40, 150),
      between(140, 220),
      between(5, 90),
      between(5, 50),
      between(2, 6),
      (x, y, width, height, density) => {
        const grid = sketchGrid({ x, y, width, height }, 1 / density);
        const rect = rectOf(grid);
        expect([grid.columns % 32, grid.rows % 32]).toEqual([0, 0]);
        for (const slack of [
          x - rect.x,
          y - rect.y,
          rect.x + rect.width - x - width,
          rect.y + rect.height - y - height,
        ])
          expect(slack).toBeGreaterThan(-1e-9);
        for (const side of [grid.x, grid.y])
          expect((side * density) / 16).toBeCloseTo(Math.round((side * density) / 16));
      },
    ),
  ));

test("an iris is found from a guess that is off by a little", () =>
  check(
    fc.property(between(-1.8, 1.8), between(5.3, 6.1), between(0.25, 0.6), (dx, radius, contrast) => {
      const grid = gridOver({ ...FRAME_RECT, width: 30, height: 20 }, 0.25);
      const grey = scalarField(
        grid,
        (x, y) => 0.15 + contrast * smoothstep(-0.7, 0.7, Math.hypot(x - 15 - dx, y - 10) - radius),
      );
      const { centre } = fitIris(grey, { depth: () => 5 }, { centre: [15, 10], radius: 5.7, width: 1 });
      expect(Math.hypot(centre[0] - 15 - dx, centre[1] - 10)).toBeLessThan(0.6);
    }),
    25,
  ));

const model = readModel();
const { template } = createSkinMesh(model);
const ids = [...model.parameters.keys()].filter((id) => id.startsWith("expression."));
const average = Object.fromEntries([...model.parameters.values()].map(({ id, mean }) => [id, mean]));
const expressions = fc.dictionary(fc.constantFrom(...ids), between(0, 0.9), { maxKeys: 6 });

test("whatever the expression, lips and lids do not cross and the nose's base keeps its height", () =>
  check(
    fc.property(expressions, expressions, (before, changed) => {
      const start = { ...average, ...before };
      const mesh = model.mesh(start);
      const moved = moveLandmarks(model, template, mesh, start, changed);
      expect(moved.every(Number.isFinite)).toBe(true);
      for (const opening of [...EYES, INNER_LIPS]) {
        const [old, now] = [mesh, moved].map((each) => Math.min(...gapsOf(each, opening)));
        expect(now).toBeGreaterThan(Math.min(0, old) - 0.35);
      }
      expect(Math.abs(moved[3 * NOSE_BASE + 1] - mesh[3 * NOSE_BASE + 1])).toBeLessThan(2.5);
    }),
  ));
