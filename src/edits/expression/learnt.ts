import { type Field, type Grid, createField } from "../../base/field";

/** One of the averages that training/mien_training/averages/ stores: bytes in base 64, at `levels` steps to 1. */
export function learntField(
  { grid, levels }: { grid: Grid; levels: number },
  text: string,
  Bytes: typeof Int8Array | typeof Uint8Array,
): Field {
  const values = Float32Array.from(
    new Bytes(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))),
    (byte) => byte / levels,
  );
  return createField(grid, values.length / (grid.columns * grid.rows), values);
}
