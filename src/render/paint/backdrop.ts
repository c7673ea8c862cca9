// Paints a backdrop on the CPU. backdrop.wgsl is its twin on the GPU.
import { sample } from "../../base/field";
import { type Similarity, invert } from "../../base/geometry";
import { clamp, mix } from "../../base/maths";
import type { Backdrop } from "../../edits/background/backdrop";
import { type Layers, emptyLayers } from "../../edits/layers";
import { noise } from "../../edits/shared/noise";
import type { Pixels } from "../../image/pixels";
import { expose } from "../../edits/shared/expose";

/** Without this much noise, a blurred background shows bands. */
export const DITHER = 0.003;

/** The layers that move a face's pixels, and so move its outline in the background too. */
export const motionOf = (faces: Layers[]): Layers[] =>
  faces
    .filter(({ pose, skin }) => pose ?? skin)
    .map(({ toPhoto, pose, skin }) => ({ ...emptyLayers(toPhoto), pose, skin }));

/**
 * Takes `background` out of `picture` and puts the backdrop in, in place. Taking out the old colour, and not only
 * covering it, is what keeps a halo off the wisps of hair.
 */
export function paintBackdrop(picture: Pixels, background: Pixels, backdrop: Backdrop, fromPhoto: Similarity): void {
  const { width, height, data } = picture;
  const { blurred, blur, plain, colour, gain, transparency } = backdrop;
  const { a: zoom, tx, ty } = invert(fromPhoto);
  const [soft, lit] = [new Float32Array(3), gain.some(Boolean)];
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 4) {
      if (!background.data[at + 3] && data[at + 3] === 255) continue;
      const opacity = data[at + 3] / 255,
        old = Math.min(opacity, background.data[at + 3] / 255),
        front = opacity - old,
        behind = mix(old, 1 - front, plain) * (1 - transparency);
      data[at + 3] = 255 * (front + behind);
      if (blurred) sample(blurred, zoom * (column + 0.5) + tx, zoom * (row + 0.5) + ty, soft);
      const speck = blurred ? DITHER * noise(column, row) : 0;
      for (let c = 0; c < 3; c++) {
        const own = background.data[at + c] / 255;
        const replacement = mix(mix(own, soft[c] + speck, blur), colour[c], plain);
        const person = clamp((data[at + c] / 255) * opacity - own * old, 0, front);
        // Where nothing is left, nothing of what was there may stay in the file.
        data[at + c] =
          data[at + 3] &&
          (255 * (person + behind * (lit ? expose(replacement, gain[c]) : replacement))) / (front + behind);
      }
    }
  }
}
