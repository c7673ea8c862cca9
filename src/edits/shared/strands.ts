// Drawn hairs, for where the photo has none to show: a new beard, or black hair that is lightened.
import { type Field, createField, gridOver, rectOf } from "../../base/field";
import { blur } from "../../base/filters";
import { smoothstep } from "../../base/maths";
import { noise } from "./noise";

/** The way that lines run at each cell, as a unit vector, from the structure tensor of `lightness`. */
export function strandDirections(lightness: Field): Field {
  const { columns, data } = lightness;
  const doubled = createField(lightness, 2);
  for (let cell = columns; cell < data.length - columns; cell++) {
    const dx = data[cell + 1] - data[cell - 1],
      dy = data[cell + columns] - data[cell - columns];
    // Strong edges are held back, or the outline would drown the faint strands.
    const weight = 1 / (Math.sqrt(dx * dx + dy * dy) + 0.02);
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

/** A lock's width in cells of `ways`, and its length each way in widths. */
const LOCK = { width: 3, length: 18 };

/** Bundles of hair along `ways`: from −0.5 between them to 1.5 on the fullest, on a coarser grid. */
export function lockNoise(ways: Field): Field {
  const coarse = createField(gridOver(rectOf(ways), LOCK.width * ways.step), 2);
  // Picked and not interpolated, as opposite vectors are the same direction.
  for (let cell = 0; cell < coarse.columns * coarse.rows; cell++) {
    const x = Math.min(ways.columns - 1, LOCK.width * (cell % coarse.columns) + 1),
      y = Math.min(ways.rows - 1, LOCK.width * Math.floor(cell / coarse.columns) + 1);
    for (const axis of [0, 1]) coarse.data[2 * cell + axis] = ways.data[2 * (y * ways.columns + x) + axis];
  }
  const { data } = lineIntegralNoise(coarse, LOCK.length);
  return createField(
    coarse,
    1,
    data.map((value) => 2 * smoothstep(-0.8, 2, value) - 0.5),
  );
}
