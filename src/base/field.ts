import type { Rect } from "./geometry";
import { clamp } from "./maths";
import { FRAME } from "./mesh";

/** A grid of cells over part of the aligned frame. `x` and `y` are its corner; `step` is a cell's side. */
export interface Grid {
  x: number;
  y: number;
  step: number;
  columns: number;
  rows: number;
}

export interface Field extends Grid {
  channels: number;
  data: Float32Array;
}

export const gridOver = ({ x, y, width, height }: Rect, step: number): Grid => ({
  x,
  y,
  step,
  columns: Math.max(2, Math.ceil(width / step)),
  rows: Math.max(2, Math.ceil(height / step)),
});

export const rectOf = ({ x, y, step, columns, rows }: Grid): Rect => ({
  x,
  y,
  width: columns * step,
  height: rows * step,
});

export const FRAME_RECT: Rect = { x: 0, y: 0, width: FRAME, height: FRAME };

export function createField(
  { x, y, step, columns, rows }: Grid,
  channels: number,
  data: Float32Array = new Float32Array(columns * rows * channels),
): Field {
  return { x, y, step, columns, rows, channels, data };
}

/** Visits each cell with its centre and its number. */
export function eachCell(
  { x, y, step, columns, rows }: Grid,
  visit: (x: number, y: number, cell: number) => void,
): void {
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) visit(x + (column + 0.5) * step, y + (row + 0.5) * step, cell++);
  }
}

export function scalarField(grid: Grid, value: (x: number, y: number, cell: number) => number): Field {
  const field = createField(grid, 1);
  eachCell(grid, (x, y, cell) => (field.data[cell] = value(x, y, cell)));
  return field;
}

/** Bilinear, and held at the edges. Fills `out`, and returns whether the point lies on the field at all. */
export function sample(field: Field, x: number, y: number, out: Float32Array): boolean {
  const { columns, rows, channels, data } = field;
  const u = (x - field.x) / field.step - 0.5,
    v = (y - field.y) / field.step - 0.5;
  const left = u <= 0 ? 0 : u >= columns - 2 ? columns - 2 : u | 0;
  const top = v <= 0 ? 0 : v >= rows - 2 ? rows - 2 : v | 0;
  const s = u <= 0 ? 0 : u >= columns - 1 ? 1 : u - left;
  const t = v <= 0 ? 0 : v >= rows - 1 ? 1 : v - top;
  const above = (top * columns + left) * channels,
    below = above + columns * channels;
  for (let c = 0; c < channels; c++) {
    const a = data[above + c],
      b = data[below + c];
    const upper = a + (data[above + channels + c] - a) * s;
    out[c] = upper + (b + (data[below + channels + c] - b) * s - upper) * t;
  }
  return covers(field, x, y);
}

export const covers = (grid: Grid, x: number, y: number): boolean =>
  x >= grid.x && y >= grid.y && x < grid.x + grid.columns * grid.step && y < grid.y + grid.rows * grid.step;

const scratch = new Float32Array(16);

export function valueAt(field: Field, x: number, y: number, channel = 0): number {
  sample(field, x, y, scratch);
  return scratch[channel];
}

/** Along one axis: for each of `count` cells, the first of the two source cells that it lies between, and the other's share. */
function taps(first: number, stride: number, count: number, size: number): { cells: Int32Array; shares: Float64Array } {
  const places = Float64Array.from({ length: count }, (_, i) => clamp(first + i * stride, 0, size - 1));
  const cells = Int32Array.from(places, (place) => Math.min(place, size - 2));
  return { cells, shares: places.map((place, i) => place - cells[i]) };
}

/** What `sample` gives at each cell of `grid`. */
export function resample(field: Field, grid: Grid): Field {
  const { channels, step, data } = field;
  const result = createField(grid, channels);
  const across = taps((grid.x + grid.step / 2 - field.x) / step - 0.5, grid.step / step, grid.columns, field.columns);
  const down = taps((grid.y + grid.step / 2 - field.y) / step - 0.5, grid.step / step, grid.rows, field.rows);
  const [out, line] = [result.data, field.columns * channels];
  for (let row = 0, to = 0; row < grid.rows; row++) {
    const t = down.shares[row];
    for (let column = 0; column < grid.columns; column++) {
      const s = across.shares[column];
      for (let c = 0, at = down.cells[row] * line + across.cells[column] * channels; c < channels; c++, at++) {
        const upper = data[at] + (data[at + channels] - data[at]) * s;
        out[to++] = upper + (data[at + line] + (data[at + line + channels] - data[at + line]) * s - upper) * t;
      }
    }
  }
  return result;
}

/** The means of each four cells. */
export const halved = (field: Field): Field => resample(field, gridOver(rectOf(field), 2 * field.step));

/** `count` of a field's channels, from the one numbered `first`. */
export function channelsOf(field: Field, first: number, count: number): Field {
  const part = createField(field, count);
  for (let at = 0; at < part.data.length; at++)
    part.data[at] = field.data[field.channels * Math.floor(at / count) + first + (at % count)];
  return part;
}

export const luma = (data: ArrayLike<number>, at = 0): number =>
  0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2];
