// Where hair leaves the scalp in plain sight: along the hairline, and up the parting.
import { type Field, eachCell, scalarField } from "../../base/field";
import { nearestMarked } from "../../base/filters";
import { centreOf } from "../../base/geometry";
import { EYES } from "../../base/landmarks";
import { smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";

/** How far roots reach from the hairline and from the parting, in the frame's units. */
const REACH = { hairline: 24, parting: 36 };
/** Skin counts half as much towards the forehead's apex for each this far down. */
const APEX_FALLOFF = 4;
/** The parting is looked for this far to either side of the brows' middle. */
const PARTING_RANGE = 60;
const BROWS = EYES.flatMap(({ brow }) => brow);

/** From 0 to 1, on the grid of `skin`. */
export function rootsOf(skin: Field, mesh: Mesh): Float32Array {
  const [browX, browY] = centreOf(mesh, BROWS);
  const forehead = scalarField(skin, (x, y, cell) => Number(y < browY && skin.data[cell] > 0.5));
  // A parting starts where the skin reaches highest.
  let [total, partingX] = [1, browX];
  eachCell(skin, (x, y, cell) => {
    if (!forehead.data[cell] || Math.abs(x - browX) > PARTING_RANGE) return;
    const weight = 2 ** ((browY - y) / APEX_FALLOFF);
    partingX += ((x - partingX) * weight) / (total += weight);
  });
  const fromForehead = nearestMarked(skin, (cell) => forehead.data[cell] > 0).distance.data;
  return scalarField(skin, (x, y, cell) => {
    const hairline = smoothstep(REACH.hairline, 0, fromForehead[cell]) * smoothstep(browY + 10, browY - 40, y);
    const parting = smoothstep(REACH.parting, 0, Math.abs(x - partingX)) * smoothstep(browY - 10, browY - 55, y);
    return 1 - (1 - hairline) * (1 - parting);
  }).data;
}
