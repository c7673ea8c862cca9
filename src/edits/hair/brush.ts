// The user's corrections to the hair's mask.
import * as v from "valibot";
import { type Field, type Grid, createField } from "../../base/field";
import { type Point, type Similarity, apply, scaleOf } from "../../base/geometry";
import { clamp, mix, smoothstep } from "../../base/maths";
import { real } from "../../base/schemas";

/** In the photo's pixels. */
export const strokeSchema = v.object({
  erase: v.boolean(),
  radius: v.pipe(real, v.gtValue(0)),
  points: v.pipe(v.array(v.tuple([real, real])), v.minLength(1)),
});
export type Stroke = v.InferOutput<typeof strokeSchema>;

export interface HairBrush {
  strokes?: Stroke[];
  /** Whether the mask is shown, in place of the dye. */
  tinted?: boolean;
}

/** A stroke is solid out to this share of its radius. */
const HARDNESS = 0.7;

/** Raises each cell to its share of a segment that is `radius` wide on each side. All are in cells. */
function stamp({ columns, rows, data }: Field, [fromX, fromY]: Point, [toX, toY]: Point, radius: number): void {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const left = Math.max(0, Math.floor(Math.min(fromX, toX) - radius));
  const right = Math.min(columns - 1, Math.max(fromX, toX) + radius);
  const bottom = Math.min(rows - 1, Math.max(fromY, toY) + radius);
  for (let y = Math.max(0, Math.floor(Math.min(fromY, toY) - radius)); y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const along = clamp(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      const away = Math.hypot(x - fromX - along * dx, y - fromY - along * dy);
      data[y * columns + x] = Math.max(data[y * columns + x], smoothstep(1, HARDNESS, away / radius));
    }
  }
}

/** 1 where hair was last added, −1 where it was last erased, and 0 where the brush has not been. */
export function paintStrokes(grid: Grid, strokes: Stroke[], fromPhoto: Similarity): Field {
  const [painted, covered] = [createField(grid, 1), createField(grid, 1)];
  for (const { erase, radius, points } of strokes) {
    const cells = points.map((point): Point => {
      const [x, y] = apply(fromPhoto, point);
      return [(x - grid.x) / grid.step - 0.5, (y - grid.y) / grid.step - 0.5];
    });
    // A stroke finer than a cell would fall between them.
    const width = Math.max(1, (radius * scaleOf(fromPhoto)) / grid.step);
    covered.data.fill(0);
    cells.forEach((cell, i) => stamp(covered, cells[Math.max(0, i - 1)], cell, width));
    for (let cell = 0; cell < covered.data.length; cell++)
      painted.data[cell] = mix(painted.data[cell], erase ? -1 : 1, covered.data[cell]);
  }
  return painted;
}
