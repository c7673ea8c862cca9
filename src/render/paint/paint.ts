// The CPU's painter. paint.wgsl is its twin on the GPU, and a test holds the two together.
import { type Field, covers, luma, rectOf, sample } from "../../base/field";
import {
  type Rect,
  type Similarity,
  boundsOf,
  clipRect,
  compose,
  cornersOf,
  invert,
  scaleOf,
  transformRect,
} from "../../base/geometry";
import { clamp, mix } from "../../base/maths";
import { type Layers, PART, POSE, SKIN, fieldsOf } from "../../edits/layers";
import { noise } from "../../edits/shared/noise";
import { type Pixels, cropPixels, pastePixels } from "../../image/pixels";
import { dyeHair } from "./dye";
import { expose } from "./expose";

/** Keys' cubic at its sharper setting, which loses no fine texture at half-pixel offsets. */
export const CUBIC = -0.75;
/** Red travels farthest through skin, so its shadows are warm. */
export const SKIN_SHADOW = [0.8, 1.06, 1.2];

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
interface Words {
  width: number;
  height: number;
  words: Int32Array;
}

/** Mixes the picture at (x, y) into `colour` by `share`. Colours here are premultiplied, in 0..1. */
function blendIn({ width, height, words }: Words, x: number, y: number, share: number, colour: Float64Array): void {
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

/** How layers lie on a picture that `fromPhoto` takes the photo to. */
export function placeLayers(layers: Layers, fromPhoto: Similarity, picture: { width: number; height: number }) {
  const toPicture = compose(layers.toPhoto, fromPhoto);
  const corners = fieldsOf(layers).flatMap((field) => cornersOf(rectOf(field)));
  const rect: Rect = corners.length
    ? clipRect(transformRect(boundsOf(corners), toPicture), picture)
    : { x: 0, y: 0, width: 0, height: 0 };
  return { toPicture, toFrame: invert(toPicture), rect, grain: layers.grain * Math.min(1, scaleOf(fromPhoto)) };
}

function look(field: Field, x: number, y: number, out: Float32Array): boolean {
  return covers(field, x, y) && sample(field, x, y, out);
}

/** Applies one face's layers to `picture`, in place. Pixels that no layer changes keep their exact bytes. */
export function paint(picture: Pixels, layers: Layers, fromPhoto: Similarity): void {
  const { pose, skin, parts, gains, hair, saturation, tint } = layers;
  const {
    toPicture: { a, b },
    toFrame,
    rect,
    grain,
  } = placeLayers(layers, fromPhoto, picture);
  const painted = cropPixels(picture, rect);
  const { data } = painted;
  const source: Words = { width: picture.width, height: picture.height, words: new Int32Array(picture.data.buffer) };
  const [turned, cell, colour, gain] = [
    new Float32Array(POSE.channels),
    new Float32Array(PART.channels),
    new Float64Array(4),
    new Float64Array(3),
  ];

  for (let row = 0, at = 0; row < rect.height; row++) {
    for (let column = 0; column < rect.width; column++, at += 4) {
      const x = rect.x + column + 0.5,
        y = rect.y + row + 0.5;
      const frameX = toFrame.a * x - toFrame.b * y + toFrame.tx,
        frameY = toFrame.b * x + toFrame.a * y + toFrame.ty;
      // (u, v) leads from here to the unturned head, and (s, t) on to the photo's own pixel.
      let u = 0,
        v = 0,
        cover = 1,
        shade = 0;
      if (pose && look(pose, frameX, frameY, turned)) {
        u = turned[POSE.flow];
        v = turned[POSE.flow + 1];
        cover = turned[POSE.cover];
      }
      let s = u,
        t = v;
      if (skin && look(skin, frameX + u, frameY + v, cell)) {
        s += cell[SKIN.flow];
        t += cell[SKIN.flow + 1];
        shade = cell[SKIN.shade];
      }

      let changed = cover > 0 && (s !== 0 || t !== 0);
      colour[3] = data[at + 3] / 255;
      for (let c = 0; c < 3; c++) colour[c] = (data[at + c] / 255) * colour[3];
      if (changed) blendIn(source, x + a * s - b * t, y + b * s + a * t, cover, colour);
      if (hair && dyeHair(colour, hair, frameX + s, frameY + t)) changed = true;

      for (let i = 0; i < parts.length; i++) {
        const part = parts[i];
        if (!look(part, frameX + u, frameY + v, cell)) continue;
        const open = cell[PART.photoAlpha],
          generated = cell[PART.generatedAlpha];
        if (!open && !generated) continue;
        changed = true;
        const p = u + cell[PART.flow],
          q = v + cell[PART.flow + 1];
        if (open) blendIn(source, x + a * p - b * q, y + b * p + a * q, open, colour);
        const speck = grain * noise(rect.x + column, rect.y + row);
        const grey = luma(cell, PART.colour);
        for (let c = 0; c < 3; c++) {
          const drawn = mix(grey * tint[c], cell[PART.colour + c], saturation);
          colour[c] += (drawn + speck * generated) * colour[3] - colour[c] * generated;
        }
        s += (p - s) * open;
        t += (q - t) * open;
        shade *= (1 - open) * (1 - generated);
      }

      for (let c = 0; c < 3; c++) gain[c] = shade * SKIN_SHADOW[c];
      for (const field of gains) {
        if (look(field, frameX + s, frameY + t, cell)) for (let c = 0; c < 3; c++) gain[c] += cell[c];
      }
      const lit = gain[0] !== 0 || gain[1] !== 0 || gain[2] !== 0;
      if (!changed && !lit) continue;
      const lightness = luma(gain);
      for (let c = 0; c < 3; c++) gain[c] = mix(lightness, gain[c], saturation);

      const opacity = Math.max(colour[3], 1e-3);
      for (let c = 0; c < 3; c++) colour[c] = clamp(colour[c] / opacity, 0, 1);
      data[at + 3] = 255 * colour[3];
      if (data[at + 3]) for (let c = 0; c < 3; c++) data[at + c] = 255 * (lit ? expose(colour[c], gain[c]) : colour[c]);
    }
  }
  pastePixels(picture, painted, rect.x, rect.y);
}
