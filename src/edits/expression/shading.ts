// How a smile shades an average face: its cheeks and folds. training/mien_training/shading.py learns the maps.
import { type Field, type Grid, createField, scalarField, valueAt } from "../../base/field";
import { SKIN_POINTS } from "../../base/landmarks";
import { range } from "../../base/maths";
import { lazy } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import type { Theta } from "../../confignet/parameters";
import { type SkinMesh, flowsBetween, withRings } from "../shared/skin-mesh";
import learnt from "./shading.json";

/** An average is fainter than any one face's folds. */
const ADDED_STRENGTH = 1.25;
/** A smile that goes takes its own folds with it, and only its broad shading is left to these maps. */
const REMOVED_STRENGTH = 0.15;

/** A highlight that is not where this face has one looks like paint. */
const HIGHLIGHT_SHARE = 0.45;

const maps = lazy(() =>
  Object.entries(learnt.maps).map(([shape, text]) => ({
    shape,
    values: Int8Array.from(atob(text), (letter) => letter.charCodeAt(0)),
  })),
);

const averageMesh = lazy(() =>
  withRings(Float32Array.from(range(SKIN_POINTS).flatMap((i) => [learnt.mesh[2 * i], learnt.mesh[2 * i + 1], 0]))),
);

export const changeOf = (shape: string, start: Theta, theta: Theta, side: string): number =>
  theta[`expression.${shape}${side}`] - start[`expression.${shape}${side}`];

/** The log gain on a face whose skin's vertices are `vertices`. */
export function smileShading(skin: SkinMesh, grid: Grid, vertices: Float32Array, start: Theta, theta: Theta): Field {
  const [right, left] = ["Right", "Left"].map((side) => {
    const half = createField(learnt.grid, 1);
    for (const { shape, values } of maps()) {
      const change = changeOf(shape, start, theta, side);
      const weight = (change * (change > 0 ? ADDED_STRENGTH : REMOVED_STRENGTH)) / learnt.levels;
      values.forEach((value, cell) => (half.data[cell] += weight * value * (value > 0 ? HIGHLIGHT_SHARE : 1)));
    }
    return half;
  });
  const { data } = flowsBetween(skin, grid, vertices, [averageMesh()]);
  const middle = learnt.grid.x;
  return scalarField(grid, (x, y, cell) => {
    if (!data[2 * cell] && !data[2 * cell + 1]) return 0;
    const aside = x + data[2 * cell] - middle;
    return valueAt(aside < 0 ? right : left, middle + Math.abs(aside), y + data[2 * cell + 1]);
  });
}
