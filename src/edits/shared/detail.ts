// The skin's detail at the photo's own resolution.
import { type Field, type Grid, eachCell, gridOver, luma, scalarField } from "../../base/field";
import { type Rect, type Similarity, boundsOf, scaleOf } from "../../base/geometry";
import { clamp } from "../../base/maths";
import { PEDESTAL } from "../layers";

/** Cells to a unit of the frame. A unit is about a millimetre, so this resolves pores and hairs. */
const MOST_CELLS = 6;

/** A cell for each of the photo's pixels, between one and `most` to a unit. */
export const detailGrid = (bounds: Rect, toPhoto: Similarity, most = MOST_CELLS): Grid =>
  gridOver(bounds, 1 / clamp(scaleOf(toPhoto), 1, most));

/** In logs, a wrinkle or a pore is as deep in shade as in light, and on dark skin as on fair. */
export const logLightness = (rgb: Field): Field =>
  scalarField(rgb, (_x, _y, cell) => Math.log(luma(rgb.data, 3 * cell) + PEDESTAL));

/** The rectangle that holds all of a mask, so that no fine cell is spent on what it leaves out. */
export function boundsOfMask(mask: Field, margin = mask.step): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  eachCell(mask, (x, y, cell) => {
    if (!mask.data[cell]) return;
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  });
  if (left > right) return { x: mask.x, y: mask.y, width: 0, height: 0 };
  return boundsOf(
    [
      [left, top],
      [right, bottom],
    ],
    margin,
  );
}
