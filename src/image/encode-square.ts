import { encodePhoto } from "./encode";
import type { SourceType } from "./provenance";
import { createPixels } from "./pixels";

/** A PNG of a square of RGB in 0..1. */
export function encodeSquare(rgb: Float32Array, source?: SourceType): Promise<Blob> {
  const size = Math.sqrt(rgb.length / 3);
  const pixels = createPixels(size, size);
  pixels.data.fill(255);
  for (let i = 0; i < size * size; i++) {
    for (let c = 0; c < 3; c++) pixels.data[4 * i + c] = 255 * rgb[3 * i + c];
  }
  return encodePhoto({ ...pixels, colorSpace: "srgb" }, "image/png", source);
}
