import type { Rect } from "../base/geometry";

export interface Size {
  width: number;
  height: number;
}

/** 8-bit RGBA, not premultiplied. */
export interface Pixels extends Size {
  data: Uint8ClampedArray<ArrayBuffer>;
}

export interface Photo extends Pixels {
  colorSpace: PredefinedColorSpace;
  /** For the user, if the photo was scaled down to open it. */
  notice?: string;
}

export const createPixels = (width: number, height: number): Pixels => ({
  width,
  height,
  data: new Uint8ClampedArray(4 * width * height),
});

export function cropPixels(source: Pixels, { x, y, width, height }: Rect): Pixels {
  const crop = createPixels(width, height);
  for (let row = 0; row < height; row++) {
    const from = 4 * ((y + row) * source.width + x);
    crop.data.set(source.data.subarray(from, from + 4 * width), 4 * row * width);
  }
  return crop;
}

export function pastePixels(target: Pixels, patch: Pixels, x: number, y: number): void {
  const length = 4 * patch.width;
  for (let row = 0; row < patch.height; row++) {
    target.data.set(patch.data.subarray(row * length, (row + 1) * length), 4 * ((y + row) * target.width + x));
  }
}
