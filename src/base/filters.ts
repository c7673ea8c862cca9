import { type Field, createField } from "./field";
import { solveSymmetric } from "./vectors";

/** A running mean down `count` lines of `width` numbers each, held at both ends. */
function boxPass(
  from: Float32Array,
  to: Float32Array,
  start: number,
  count: number,
  width: number,
  radius: number,
  sums: Float64Array,
): void {
  const share = 1 / (2 * radius + 1);
  sums.fill(0, 0, width);
  for (let line = -radius; line <= radius; line++) {
    const at = start + Math.min(count - 1, Math.max(0, line)) * width;
    for (let i = 0; i < width; i++) sums[i] += from[at + i];
  }
  for (let line = 0; line < count; line++) {
    const at = start + line * width;
    const entering = start + Math.min(count - 1, line + radius + 1) * width;
    const leaving = start + Math.max(0, line - radius) * width;
    for (let i = 0; i < width; i++) {
      to[at + i] = sums[i] * share;
      sums[i] += from[entering + i] - from[leaving + i];
    }
  }
}

/** About a Gaussian of deviation `sigma`, in the frame's units, made of box filters. */
export function blur(field: Field, sigma: number, passes = 2): Field {
  const { columns, rows, channels } = field;
  const radius = Math.max(1, Math.round((Math.sqrt((12 * (sigma / field.step) ** 2) / passes + 1) - 1) / 2));
  const result = createField(field, channels);
  const between = new Float32Array(field.data.length);
  const sums = new Float64Array(columns * channels);
  for (let pass = 0; pass < passes; pass++) {
    const from = pass ? result.data : field.data;
    for (let row = 0; row < rows; row++)
      boxPass(from, between, row * columns * channels, columns, channels, radius, sums);
    boxPass(between, result.data, 0, rows, columns * channels, radius, sums);
  }
  return result;
}

/** Blurs only what has weight. Where little does, a far wider blur takes over, so every cell gets a value. */
export function weightedBlur(field: Field, weights: Float32Array, sigma: number): Field {
  const { channels } = field;
  const width = channels + 1;
  const weighted = createField(field, width);
  weights.forEach((weight, cell) => {
    for (let c = 0; c < channels; c++) weighted.data[cell * width + c] = field.data[cell * channels + c] * weight;
    weighted.data[cell * width + channels] = weight;
  });
  const [near, far] = [blur(weighted, sigma).data, blur(weighted, 4 * sigma + 12).data];
  const result = createField(field, channels);
  for (let cell = 0; cell < weights.length; cell++) {
    const at = cell * width;
    const total = near[at + channels] + 0.05 * far[at + channels] + 1e-5;
    for (let c = 0; c < channels; c++) result.data[cell * channels + c] = (near[at + c] + 0.05 * far[at + c]) / total;
  }
  return result;
}

export interface Nearest {
  /** In the frame's units. */
  distance: Field;
  /** The nearest marked cell's number, or −1 if none is marked. */
  cell: Int32Array;
}

/** For each cell, the nearest marked one, by two sweeps that hand neighbours' answers on. */
export function nearestMarked(field: Field, marked: (cell: number) => boolean): Nearest {
  const { columns, rows, step } = field;
  const cell = Int32Array.from({ length: columns * rows }, (_, i) => (marked(i) ? i : -1));
  const squares = Float32Array.from(cell, (site) => (site < 0 ? 1e8 : 0));
  const offer = (x: number, y: number, fromX: number, fromY: number): void => {
    if (fromX < 0 || fromY < 0 || fromX >= columns || fromY >= rows) return;
    const site = cell[fromY * columns + fromX];
    if (site < 0) return;
    const dx = (site % columns) - x,
      dy = Math.floor(site / columns) - y;
    if (dx * dx + dy * dy >= squares[y * columns + x]) return;
    squares[y * columns + x] = dx * dx + dy * dy;
    cell[y * columns + x] = site;
  };
  for (const way of [1, -1]) {
    for (let row = 0; row < rows; row++) {
      const y = way > 0 ? row : rows - 1 - row;
      for (let x = 0; x < columns; x++) {
        offer(x, y, x - 1, y);
        for (let dx = -1; dx <= 1; dx++) offer(x, y, x + dx, y - way);
      }
      for (let x = columns - 1; x >= 0; x--) offer(x, y, x + 1, y);
    }
  }
  return {
    cell,
    distance: createField(
      field,
      1,
      squares.map((square) => Math.sqrt(square) * step),
    ),
  };
}

/**
 * He's guided filter. Returns, for each cell, the weights of red, green and blue and the constant that best give
 * the mask nearby. Applied to the photo's own pixels, they give the mask the photo's own edges at any resolution.
 * `certainty`, above 0, is how much each cell of the mask counts.
 */
export function guidedWeights(
  rgb: Field,
  mask: Float32Array,
  sigma: number,
  epsilon: number,
  certainty?: Float32Array,
): Field {
  const WIDTH = 14;
  const products = createField(rgb, WIDTH);
  mask.forEach((m, cell) => {
    const r = rgb.data[3 * cell],
      g = rgb.data[3 * cell + 1],
      b = rgb.data[3 * cell + 2];
    products.data.set([r, g, b, m, r * r, r * g, r * b, g * g, g * b, b * b, r * m, g * m, b * m, 1], WIDTH * cell);
    if (certainty) for (let k = 0; k < WIDTH; k++) products.data[WIDTH * cell + k] *= certainty[cell];
  });
  const means = blur(products, sigma, 1).data;
  const weights = createField(rgb, 4);
  const [covariance, withMask, slopes] = [6, 3, 3].map((length) => new Float64Array(length));
  for (let cell = 0, at = 0; cell < mask.length; cell++, at += WIDTH) {
    for (let k = 0; k < WIDTH - 1; k++) means[at + k] /= means[at + WIDTH - 1];
    const r = means[at],
      g = means[at + 1],
      b = means[at + 2],
      m = means[at + 3];
    covariance[0] = means[at + 4] - r * r + epsilon;
    covariance[1] = means[at + 5] - r * g;
    covariance[2] = means[at + 6] - r * b;
    covariance[3] = means[at + 7] - g * g + epsilon;
    covariance[4] = means[at + 8] - g * b;
    covariance[5] = means[at + 9] - b * b + epsilon;
    for (let c = 0; c < 3; c++) withMask[c] = means[at + 10 + c] - means[at + c] * m;
    solveSymmetric(covariance, withMask, slopes);
    const wr = slopes[0],
      wg = slopes[1],
      wb = slopes[2];
    weights.data.set([wr, wg, wb, m - wr * r - wg * g - wb * b], 4 * cell);
  }
  return blur(weights, sigma, 1);
}

export const guidedValue = (weights: ArrayLike<number>, at: number, rgb: ArrayLike<number>, from: number): number =>
  weights[at] * rgb[from] + weights[at + 1] * rgb[from + 1] + weights[at + 2] * rgb[from + 2] + weights[at + 3];

/** The mask with the picture's edges, at the grid's own resolution. */
export function guidedFilter(rgb: Field, mask: Float32Array, sigma: number, epsilon: number): Float32Array {
  const { data } = guidedWeights(rgb, mask, sigma, epsilon);
  return mask.map((_, cell) => Math.min(1, Math.max(0, guidedValue(data, 4 * cell, rgb.data, 3 * cell))));
}
