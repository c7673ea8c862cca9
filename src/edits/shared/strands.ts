// Drawn hairs, for where the photo has none to show: black hair that is lightened.
import { type Field, type Grid, createField, eachCell } from "../../base/field";
import { blur } from "../../base/filters";
import { clamp } from "../../base/maths";
import { noise } from "./noise";

/** The way that lines run at each cell, as a unit vector, from the structure tensor of `lightness` where it is `trusted`. */
export function strandDirections(lightness: Field, trusted?: Float32Array): Field {
  const { columns, data } = lightness;
  const doubled = createField(lightness, 2);
  for (let cell = columns; cell < data.length - columns; cell++) {
    const dx = data[cell + 1] - data[cell - 1],
      dy = data[cell + columns] - data[cell - columns];
    // Strong edges are held back, or the outline would drown the faint strands.
    const weight = (trusted?.[cell] ?? 1) / (Math.sqrt(dx * dx + dy * dy) + 0.02);
    doubled.data[2 * cell] = (dy * dy - dx * dx) * weight;
    doubled.data[2 * cell + 1] = -2 * dx * dy * weight;
  }
  const ways = blur(doubled, 7);
  for (let at = 0; at < ways.data.length; at += 2) {
    const angle = Math.atan2(ways.data[at + 1], ways.data[at]) / 2;
    ways.data[at] = Math.cos(angle);
    ways.data[at + 1] = Math.sin(angle);
  }
  return ways;
}

/** Noise of about unit variance, combed `length` cells each way along `ways`. It is 0 where `wanted` is. */
export function lineIntegralNoise(ways: Field, length: number, wanted?: Float32Array): Field {
  const { columns, data } = ways;
  const combed = createField(ways, 1);
  // Single hairs, and the locks that they gather in.
  const specks = combed.data.map((_, cell) => {
    const x = cell % columns,
      y = Math.floor(cell / columns);
    return noise(x, y) + 0.35 * noise(x >> 2, y >> 2);
  });
  for (let cell = 0; cell < specks.length; cell++) {
    if (wanted?.[cell] === 0) continue;
    for (let sign = -1; sign <= 1; sign += 2) {
      let x = (cell % columns) + 0.5,
        y = Math.floor(cell / columns) + 0.5,
        dx = sign * data[2 * cell],
        dy = sign * data[2 * cell + 1];
      for (let step = 0, at = cell; step < length && at >= 0 && at < specks.length; step++) {
        combed.data[cell] += specks[at] / (1.3 * Math.sqrt(2 * length));
        const onward = data[2 * at] * dx + data[2 * at + 1] * dy < 0 ? -1 : 1;
        x += dx = onward * data[2 * at];
        y += dy = onward * data[2 * at + 1];
        at = (y | 0) * columns + (x | 0);
      }
    }
  }
  return combed;
}

/** `ways` on another grid. They are picked and not interpolated, as opposite vectors are the same direction. */
export function directionsOn(grid: Grid, ways: Field): Field {
  const picked = createField(grid, 2);
  eachCell(grid, (x, y, cell) => {
    const column = clamp(Math.floor((x - ways.x) / ways.step), 0, ways.columns - 1),
      row = clamp(Math.floor((y - ways.y) / ways.step), 0, ways.rows - 1);
    for (let axis = 0; axis < 2; axis++)
      picked.data[2 * cell + axis] = ways.data[2 * (row * ways.columns + column) + axis];
  });
  return picked;
}
