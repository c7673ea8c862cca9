import { type Rect, type Similarity, clipRect, scaling } from "../base/geometry";
import { type Pixels, cropPixels } from "../image/pixels";
import type { Pyramid } from "../image/pyramid";
import type { View } from "./scene";

/** Within WebGPU's default limits for a texture and for a storage buffer. */
const MOST = { side: 8192, pixels: 16e6 };

/** The part of a picture that is painted for a view, at a resolution close to the screen's. */
export interface ViewportCrop {
  pixels: Pixels;
  fromPhoto: Similarity;
  /** What it covers, in the photo's pixels. */
  rect: Rect;
}

/** `margin`, in the photo's pixels, holds what a warp may pull in from outside the view. */
export function cropViewport(photo: Pyramid, { rect, scale }: View, margin: number): ViewportCrop {
  const wanted = clipRect(
    { x: rect.x - margin, y: rect.y - margin, width: rect.width + 2 * margin, height: rect.height + 2 * margin },
    photo.full,
  );
  const tooLarge = Math.max(
    wanted.width / MOST.side,
    wanted.height / MOST.side,
    Math.sqrt((wanted.width * wanted.height) / MOST.pixels),
  );
  const level = Math.max(0, Math.floor(0.15 - Math.log2(scale)), Math.ceil(Math.log2(1.001 * tooLarge)));
  const zoom = 2 ** level;
  const source = photo.level(level);
  const [x, y] = [
    Math.min(source.width - 1, Math.floor(wanted.x / zoom)),
    Math.min(source.height - 1, Math.floor(wanted.y / zoom)),
  ];
  const crop = clipRect(
    { x, y, width: Math.ceil(wanted.width / zoom) + 1, height: Math.ceil(wanted.height / zoom) + 1 },
    source,
  );
  const whole = crop.width === source.width && crop.height === source.height;
  return {
    pixels: whole ? source : cropPixels(source, crop),
    fromPhoto: scaling(1 / zoom, -crop.x, -crop.y),
    rect: { x: crop.x * zoom, y: crop.y * zoom, width: crop.width * zoom, height: crop.height * zoom },
  };
}
