// How a smile shades an average face: its cheeks and folds. training/mien_training/averages/shading.py learns the maps.
import { type Field, type Grid, createField, scalarField, valueAt } from "../../base/field";
import { SKIN_POINTS } from "../../base/landmarks";
import { mix, range, smoothstep, sum } from "../../base/maths";
import { lazy } from "../../base/memo";
import type { Theta } from "../../confignet/parameters";
import { type SkinMesh, flowsBetween, withRings } from "../shared/skin-mesh";
import { learntField } from "./learnt";
import learnt from "./shading.json";

/** An average is fainter than any one face's folds. */
const ADDED_STRENGTH = 1.15;
/** A smile that goes takes its own folds with it, and only its broad shading is left to these maps. */
const REMOVED_STRENGTH = 0.15;

/** A highlight that is not where this face has one looks like paint. */
const HIGHLIGHT_SHARE = 0.45;

/** The fold lies in these columns. Its crease is `inset` from its darkest line, and leaves `beyond` of it on the lip's side. */
const CREASE = { columns: [16, 52], inset: 1.2, width: 1.1, beyond: 0.35, depth: 0.3 };

/** Averaging blurs a fold on both sides. A real one is the cheek's underside, and ends at a crease. */
function withCrease(map: Field): Field {
  const { columns, data } = map;
  const darkest = range(map.rows).map((row) => {
    const near = range(CREASE.columns[1] - CREASE.columns[0]).map((i) => i + CREASE.columns[0]);
    const weights = near.map((column) => Math.min(0, data[row * columns + column]) ** 6 + 1e-18);
    return sum(near.map((column, i) => column * weights[i])) / sum(weights);
  });
  return scalarField(map, (_x, _y, cell) => {
    const outside = ((cell % columns) - darkest[Math.floor(cell / columns)] + CREASE.inset) / CREASE.width;
    const share = mix(CREASE.beyond, 1, smoothstep(-1.5, 0.5, outside)) + CREASE.depth * Math.exp(-outside * outside);
    return data[cell] < 0 ? share * data[cell] : data[cell];
  });
}

const maps = lazy(() =>
  Object.entries(learnt.maps).map(([shape, text]) => ({
    shape,
    values: withCrease(learntField(learnt, text, Int8Array)).data,
  })),
);

const averageMesh = lazy(() =>
  withRings(Float32Array.from(range(SKIN_POINTS).flatMap((i) => [learnt.mesh[2 * i], learnt.mesh[2 * i + 1], 0]))),
);

/** The log gain on a face whose skin's vertices are `vertices`. */
export function smileShading(skin: SkinMesh, grid: Grid, vertices: Float32Array, start: Theta, theta: Theta): Field {
  const [right, left] = ["Right", "Left"].map((side) => {
    const half = createField(learnt.grid, 1);
    for (const { shape, values } of maps()) {
      const change = theta[`expression.${shape}${side}`] - start[`expression.${shape}${side}`];
      const weight = change * (change > 0 ? ADDED_STRENGTH : REMOVED_STRENGTH);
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
