import { FRAME_RECT, type Field, createField, gridOver } from "../base/field";
import { FRAME } from "../base/mesh";
import { type Pixels, createPixels } from "../image/pixels";

/** Red, green, blue, hair mask and person mask, interleaved, each in 0..1. */
export interface Frame {
  size: number;
  data: Float32Array;
}
export const FRAME_CHANNELS = 5;
export const HAIR_MASK = 3;
export const PERSON_MASK = 4;

export const frameField = ({ size, data }: Frame): Field =>
  createField(gridOver(FRAME_RECT, FRAME / size), FRAME_CHANNELS, data);

export function framePixels({ size, data }: Frame): Pixels {
  const pixels = createPixels(size, size);
  pixels.data.fill(255);
  for (let i = 0; i < size * size; i++) {
    for (let c = 0; c < 3; c++) pixels.data[4 * i + c] = 255 * data[FRAME_CHANNELS * i + c];
  }
  return pixels;
}
