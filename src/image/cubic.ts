import { clamp } from "../base/maths";
import type { Pixels } from "./pixels";

/** Keys' cubic at its sharper setting, which loses no fine texture at half-pixel offsets. */
export const CUBIC = -0.75;

function cubicWeights(t: number, out: Float64Array): void {
  const s = 1 - t;
  out[0] = CUBIC * t * s * s;
  out[1] = ((CUBIC + 2) * t - (CUBIC + 3)) * t * t + 1;
  out[3] = CUBIC * s * t * t;
  out[2] = 1 - out[0] - out[1] - out[3];
}

const mirror = (i: number, length: number): number =>
  clamp(i < 0 ? -1 - i : i >= length ? 2 * length - 1 - i : i, 0, length - 1);

const [across, down] = [new Float64Array(4), new Float64Array(4)];

/** A picture read a whole pixel at a time, which takes a quarter of the loads. */
export interface Words {
  width: number;
  height: number;
  words: Int32Array;
}

export const wordsOf = ({ width, height, data }: Pixels): Words => ({
  width,
  height,
  words: new Int32Array(data.buffer),
});

/** Mixes the picture at (x, y) into `colour` by `share`. Colours here are premultiplied, in 0..1. */
export function blendIn(
  { width, height, words }: Words,
  x: number,
  y: number,
  share: number,
  colour: Float64Array,
): void {
  const left = Math.floor(x - 0.5),
    top = Math.floor(y - 0.5);
  cubicWeights(x - 0.5 - left, across);
  cubicWeights(y - 0.5 - top, down);
  const inside = left > 0 && top > 0 && left < width - 2 && top < height - 2;
  let r = 0,
    g = 0,
    b = 0,
    a = 0;
  for (let j = 0; j < 4; j++) {
    const row = (inside ? top + j - 1 : mirror(top + j - 1, height)) * width;
    for (let i = 0; i < 4; i++) {
      const pixel = words[row + (inside ? left + i - 1 : mirror(left + i - 1, width))];
      const weight = across[i] * down[j] * (pixel >>> 24);
      r += weight * (pixel & 255);
      g += weight * ((pixel >> 8) & 255);
      b += weight * ((pixel >> 16) & 255);
      a += weight;
    }
  }
  colour[0] += (r / 65025 - colour[0]) * share;
  colour[1] += (g / 65025 - colour[1]) * share;
  colour[2] += (b / 65025 - colour[2]) * share;
  colour[3] += (a / 255 - colour[3]) * share;
}
