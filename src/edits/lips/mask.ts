// Where the lips are, to the pixel: the landmarks' outline, moved to the edge that the colours show.
import { type Field, type Grid, gridOver, rectOf, resample, sample, scalarField } from "../../base/field";
import { guidedValue, guidedWeights, weightedBlur } from "../../base/filters";
import { type Rect, boundsOf, pointsOf } from "../../base/geometry";
import { INNER_LIPS, OUTER_LIPS, outlineOf } from "../../base/landmarks";
import { clamp, mix, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { dot } from "../../base/vectors";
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
/**
 * Lips that are this much redder than the skin, in log units, wear lipstick already, and any of it that is missed would
 * show. Their colour alone then decides, within `band` of the outer edge and `inwards` of the inner one.
 */
const WORN = { from: 0.3, to: 0.45, band: 4.5, inwards: 2.5 };
/** A bare lower lip that is this much redder than the skin reaches as far as its redness does. */
const DISTINCT = { from: 0.06, to: 0.13 };

export const lipBounds = (mesh: Mesh): Rect => boundsOf(pointsOf(mesh, outlineOf(OUTER_LIPS)), 7);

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
  const redness = scalarField(grid, (_x, _y, cell) => rednessAt(coarse, cell));
  const onSkin = scalarField(grid, (x, y) => smoothstep(-EDGE.band, -WORN.band, outer.depth(x, y))).data;
  const onLips = rough.map((share, cell) => share * offTeeth[cell]);
  const [ofSkin, ofLips] = [onSkin, onLips].map((mask) => resample(weightedBlur(redness, mask, 5), rgb).data);
  const [skinMean, lipMean] = [onSkin, onLips].map(
    (mask) => dot(mask, redness.data) / mask.reduce((a, b) => a + b, 1e-6),
  );
  const worn = smoothstep(WORN.from, WORN.to, lipMean - skinMean);
  const distinct = smoothstep(DISTINCT.from, DISTINCT.to, lipMean - skinMean);
  const likeLips = (cell: number): number =>
    (rednessAt(rgb, cell) - ofSkin[cell]) / Math.max(ofLips[cell] - ofSkin[cell], DISTINCT.to);

  const local = new Float32Array(4);
  const outline = scalarField(rgb, (x, y, cell) => {
    const depth = outer.depth(x, y) + EDGE.outwards;
    if (Math.abs(depth) > WORN.band) return Number(depth > 0);
    sample(weights, x, y, local);
    // Where lips and skin have one colour, the fit says nothing, and the landmarks decide.
    const fitted = clamp(guidedValue(local, 0, rgb.data, 3 * cell), 0, 1) - 0.5;
    const byColour = smoothstep(0.05, 0.5, likeLips(cell)) * smoothstep(-WORN.band, -EDGE.band, depth);
    const byFit = smoothstep(-0.6, 0.6, 1.1 * fitted + (1.2 * depth) / EDGE.band);
    const widened =
      Number(y > inner.bottom(x)) *
      distinct *
      smoothstep(0.35, 0.8, likeLips(cell)) *
      smoothstep(-EDGE.band, -1, depth);
    return mix(Math.max(byFit, widened), Math.max(byColour, smoothstep(1, EDGE.band, depth)), worn);
  });
  const opening = scalarField(rgb, (x, y, cell) => {
    const depth = inner.depth(x, y);
    if (depth < -EDGE.band) return 0;
    const pale = smoothstep(REDNESS.lips, REDNESS.teeth, rednessAt(rgb, cell) / (ofLips[cell] + 1e-6));
    const middle = (inner.top(x) + inner.bottom(x)) / 2;
    const teeth = ofLips[cell] > REDNESS.least ? pale * smoothstep(-EDGE.band, -0.5, depth) : open(x, y);
    const inside = smoothstep(-0.3, 1, depth - worn * WORN.inwards * smoothstep(0.95, 1.2, likeLips(cell)));
    return Math.max(teeth * open(x, middle), open(x, y) * inside);
  });
  return { rgb, outline, opening };
}
