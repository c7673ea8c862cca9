import { FRAME_RECT, type Field, type Grid, createField, eachCell, sample } from "../../base/field";
import { insetIn } from "../../base/geometry";
import { smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { type Frame, PERSON_MASK, frameField } from "../../networks/frame";
import { PEDESTAL } from "../layers";

/** How the unedited generated frame lies on the photo. */
export interface Registration {
  base: Frame;
  /** The way from each place in the photo to the same feature in `base`. */
  toBase: Field;
  mesh: Mesh;
  /** The person's matte, limited to where colour may change. */
  reach: Field;
  /** The part of that which is bare: no cover, hat, clothes or hair. */
  bare: Field;
}

/** The log ratio of `frame` to the base, laid on the photo's features, and how far each place is the person. */
export function logRatio(
  { base, toBase }: Registration,
  frame: Frame,
  grid: Grid,
): { ratio: Field; person: Float32Array } {
  const [before, after] = [frameField(base), frameField(frame)];
  const [way, old, edited] = [
    new Float32Array(2),
    new Float32Array(before.channels),
    new Float32Array(before.channels),
  ];
  const ratio = createField(grid, 3);
  const person = new Float32Array(grid.columns * grid.rows);
  eachCell(grid, (x, y, cell) => {
    if (insetIn(FRAME_RECT, x, y) < 0) return;
    sample(toBase, x, y, way);
    sample(before, x + way[0], y + way[1], old);
    sample(after, x + way[0], y + way[1], edited);
    for (let c = 0; c < 3; c++) ratio.data[3 * cell + c] = Math.log((edited[c] + PEDESTAL) / (old[c] + PEDESTAL));
    person[cell] = smoothstep(0.6, 0.95, Math.min(old[PERSON_MASK], edited[PERSON_MASK]));
  });
  return { ratio, person };
}

/** Below this share a gain is dropped, so that the pixel keeps its bytes. */
export const LEAST_SHARE = 0.004;

/** Scales a field of log gains, in place. */
export function limit(field: Field, share: (x: number, y: number, cell: number) => number): Field {
  eachCell(field, (x, y, cell) => {
    const kept = share(x, y, cell);
    for (let c = 0; c < 3; c++) field.data[3 * cell + c] *= kept < LEAST_SHARE ? 0 : kept;
  });
  return field;
}
