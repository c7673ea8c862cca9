// Where the lips are, to the pixel: the landmarks' outline, moved to the edge that the colours show.
import { type Field, type Grid, gridOver, rectOf, resample, sample, scalarField } from "../../base/field";
import { guidedValue, guidedWeights, weightedBlur } from "../../base/filters";
import { type Rect, boundsOf, pointsOf } from "../../base/geometry";
import { INNER_LIPS, OUTER_LIPS, outlineOf } from "../../base/landmarks";
import { clamp, mix, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { PEDESTAL } from "../layers";
import { edgesOf } from "../shared/edges";
import { openingShare } from "../shared/regions";

/** All on the grid of `rgb`. */
export interface Lips {
  rgb: Field;
  /** 1 within the lips' outer edge. */
  outline: Field;
  /** 1 on what shows between them. */
  opening: Field;
}

/** How far the landmarks lie inside the edge, and may be out; the guided filter's window; and the variance of colour that is noise. */
const EDGE = { outwards: 0.3, band: 2.4, window: 4, epsilon: 2e-4 };
/** Teeth have this share of the lips' redness, or less; lips have at least the other. */
const REDNESS = { teeth: 0.45, lips: 0.75, least: 0.08 };

export const lipBounds = (mesh: Mesh): Rect => boundsOf(pointsOf(mesh, outlineOf(OUTER_LIPS)), 6);

const rednessAt = ({ data }: Field, cell: number): number =>
  Math.log((data[3 * cell] + PEDESTAL) / (data[3 * cell + 1] + PEDESTAL));

/** `rgb` covers `lipBounds`. */
export function findLips(rgb: Field, mesh: Mesh): Lips {
  const [outer, inner, open] = [edgesOf(mesh, OUTER_LIPS), edgesOf(mesh, INNER_LIPS), openingShare(mesh, INNER_LIPS)];
  const grid: Grid = gridOver(rectOf(rgb), Math.max(0.5, rgb.step));
  const coarse = resample(rgb, grid);
  const rough = scalarField(grid, (x, y) => smoothstep(-0.5, 0.5, outer.depth(x, y))).data;
  const offTeeth = scalarField(grid, (x, y) => smoothstep(0, -1.5, inner.depth(x, y))).data;
  const certainty = scalarField(
    grid,
    (x, y, cell) => 1e-3 + offTeeth[cell] * mix(0.2, 1, smoothstep(0, EDGE.band, Math.abs(outer.depth(x, y)))),
  ).data;
  const weights = guidedWeights(coarse, rough, EDGE.window, EDGE.epsilon, certainty);
  const lipRedness = weightedBlur(
    scalarField(grid, (_x, _y, cell) => rednessAt(coarse, cell)),
    rough.map((share, cell) => share * offTeeth[cell]),
    5,
  );
  const [local, usual] = [new Float32Array(4), new Float32Array(1)];
  const outline = scalarField(rgb, (x, y, cell) => {
    const depth = outer.depth(x, y) + EDGE.outwards;
    if (Math.abs(depth) > EDGE.band) return Number(depth > 0);
    sample(weights, x, y, local);
    // Where lips and skin have one colour, the fit says nothing, and the landmarks decide.
    const fitted = clamp(guidedValue(local, 0, rgb.data, 3 * cell), 0, 1) - 0.5;
    return smoothstep(-0.6, 0.6, 1.1 * fitted + (1.2 * depth) / EDGE.band);
  });
  const opening = scalarField(rgb, (x, y, cell) => {
    const depth = inner.depth(x, y);
    if (depth < -EDGE.band) return 0;
    sample(lipRedness, x, y, usual);
    const pale = smoothstep(REDNESS.lips, REDNESS.teeth, rednessAt(rgb, cell) / usual[0]);
    const middle = (inner.top(x) + inner.bottom(x)) / 2;
    const teeth = usual[0] > REDNESS.least ? pale * smoothstep(-EDGE.band, -0.5, depth) : open(x, y);
    return Math.max(teeth * open(x, middle), open(x, y) * smoothstep(-0.3, 1, depth));
  });
  return { rgb, outline, opening };
}
