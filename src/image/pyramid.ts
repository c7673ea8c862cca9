import { clamp } from "../base/maths";
import { type Similarity, compose, scaleOf, scaling } from "../base/geometry";
import { type Pixels, createPixels } from "./pixels";

/** Averages 2 × 2 blocks. Colours are weighted by opacity, so that hidden ones do not bleed into a cut-out's edge. */
function halve({ width, height, data }: Pixels): Pixels {
  const half = createPixels(Math.ceil(width / 2), Math.ceil(height / 2));
  const [from, to] = [new Int32Array(data.buffer), new Int32Array(half.data.buffer)];
  const LANES = 0x00ff00ff;
  for (let y = 0, at = 0; y < height; y += 2) {
    const [top, bottom] = [y * width, Math.min(y + 1, height - 1) * width];
    for (let x = 0; x < width; x += 2, at++) {
      const right = Math.min(x + 1, width - 1);
      const p = from[top + x],
        q = from[top + right],
        r = from[bottom + x],
        s = from[bottom + right];
      const even = (p & LANES) + (q & LANES) + (r & LANES) + (s & LANES) + 0x20002;
      const odd = ((p >> 8) & LANES) + ((q >> 8) & LANES) + ((r >> 8) & LANES) + ((s >> 8) & LANES) + 0x20002;
      to[at] = ((even >> 2) & LANES) | (((odd >> 2) & LANES) << 8);
      if ((p & q & r & s) >>> 24 === 255 || (p | q | r | s) >>> 24 === 0) continue;
      for (let c = 0; c < 3; c++) {
        const weighted = (pixel: number): number => ((pixel >> (8 * c)) & 255) * (pixel >>> 24);
        half.data[4 * at + c] =
          (weighted(p) + weighted(q) + weighted(r) + weighted(s)) / ((p >>> 24) + (q >>> 24) + (r >>> 24) + (s >>> 24));
      }
    }
  }
  return half;
}

/** Reflects a cell index past either end. */
function reflect(index: number, length: number): number {
  if (index >= 0 && index < length) return index;
  const folded = Math.abs(index + 0.5) % (2 * length);
  return Math.floor(folded < length ? folded : 2 * length - folded);
}

/** What shows through where a photo is transparent or has ended. */
const GREY = 0.5;

/** A picture at every power-of-two size, each made when first needed. */
export class Pyramid<Full extends Pixels = Pixels> {
  private readonly levels: Pixels[];

  constructor(readonly full: Full) {
    this.levels = [full];
  }

  level(index: number): Pixels {
    return (this.levels[index] ??= halve(this.level(index - 1)));
  }

  /**
   * An antialiased square of RGB in 0..1; `toPhoto` maps its cells to the photo. `taps` is the number of bilinear
   * samples along each axis of a cell: 2 is sharper, 1 is four times faster.
   */
  sample(toPhoto: Similarity, size: number, edges: "reflect" | "blank", taps: 1 | 2 = 2): Float32Array<ArrayBuffer> {
    const index = Math.max(0, Math.floor(Math.log2(scaleOf(toPhoto) / taps) + 0.4));
    const { width, height, data } = this.level(index);
    const { a, b, tx, ty } = compose(toPhoto, scaling(2 ** -index, -0.5, -0.5));
    // Enlarging needs no antialiasing.
    const count = Math.hypot(a, b) > 1 ? taps : 1;
    const share = 1 / (count * count);
    const rgb = new Float32Array(3 * size * size).fill(GREY);
    for (let row = 0; row < size * count; row++) {
      for (let column = 0; column < size * count; column++) {
        const u = (column + 0.5) / count,
          v = (row + 0.5) / count;
        const x = a * u - b * v + tx,
          y = b * u + a * v + ty;
        if (edges === "blank" && (x !== clamp(x, -0.5, width) || y !== clamp(y, -0.5, height))) continue;
        const left = Math.floor(x),
          top = Math.floor(y);
        const at = 3 * (Math.floor(v) * size + Math.floor(u));
        for (let corner = 0; corner < 4; corner++) {
          const from = 4 * (reflect(top + (corner >> 1), height) * width + reflect(left + (corner & 1), width));
          const weight =
            ((corner & 1 ? x - left : 1 - x + left) * (corner >> 1 ? y - top : 1 - y + top) * share * data[from + 3]) /
            255;
          for (let c = 0; c < 3; c++) rgb[at + c] += weight * (data[from + c] / 255 - GREY);
        }
      }
    }
    return rgb;
  }
}
