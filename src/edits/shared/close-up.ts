import { type Field, type Grid, createField, eachCell } from "../../base/field";
import { type Similarity, compose, scaleOf, scaling } from "../../base/geometry";
import { clamp } from "../../base/maths";
import { blendIn, wordsOf } from "../../image/cubic";
import type { Pyramid } from "../../image/pyramid";

/**
 * The photo's own colours on a grid of any step, as sharp as the painters would show them. `flow`, on the same grid,
 * leads from each cell to the place that it is to show. Cells are left black where `wanted` is 0.
 */
export function closeUp(photo: Pyramid, toPhoto: Similarity, grid: Grid, flow?: Field, wanted?: Float32Array): Field {
  const level = Math.max(0, Math.floor(Math.log2(scaleOf(toPhoto) * grid.step) + 0.3));
  const [source, { a, b, tx, ty }] = [wordsOf(photo.level(level)), compose(toPhoto, scaling(2 ** -level))];
  const [colours, colour] = [createField(grid, 3), new Float64Array(4)];
  eachCell(grid, (cellX, cellY, cell) => {
    if (wanted?.[cell] === 0) return;
    const x = flow ? cellX + flow.data[cell * flow.channels] : cellX,
      y = flow ? cellY + flow.data[cell * flow.channels + 1] : cellY;
    blendIn(source, a * x - b * y + tx, b * x + a * y + ty, 1, colour);
    for (let c = 0; c < 3; c++) colours.data[3 * cell + c] = clamp(colour[c] / Math.max(colour[3], 1e-3), 0, 1);
  });
  return colours;
}
