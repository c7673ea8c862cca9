// The CPU's painter. paint.wgsl is its twin on the GPU, and a test holds the two together.
import { type Field, covers, halved, luma, rectOf, sample } from "../../base/field";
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
import { memoizeWeakly } from "../../base/memo";
import { type Layers, PART, PATCH, POSE, SKIN, SKIN_SHADOW, TINT, fieldsOf } from "../../edits/layers";
import { noise } from "../../edits/shared/noise";
import { blendIn, wordsOf } from "../../image/cubic";
import { type Pixels, cropPixels, pastePixels } from "../../image/pixels";
import { dyeHair } from "./dye";
import { expose } from "../../edits/shared/expose";

/** Keeps the ratio of two lightnesses finite. */
export const BLACK = 0.01;
/** A field with more cells than this to a pixel's side would alias. */
const MOST_CELLS_A_PIXEL = 1.5;
const halvedOnce = memoizeWeakly(halved);

const atScale = (field: Field, scale: number): Field =>
  field.step * scale * MOST_CELLS_A_PIXEL < 1 ? atScale(halvedOnce(field), scale) : field;

/** How layers lie on a picture that `fromPhoto` takes the photo to. */
export function placeLayers(layers: Layers, fromPhoto: Similarity, picture: { width: number; height: number }) {
  const toPicture = compose(layers.toPhoto, fromPhoto);
  const corners = fieldsOf(layers).flatMap((field) => cornersOf(rectOf(field)));
  const rect: Rect = corners.length
    ? clipRect(transformRect(boundsOf(corners), toPicture), picture)
    : { x: 0, y: 0, width: 0, height: 0 };
  const [patches, tints] = [layers.patches, layers.tints].map((fields) =>
    fields.map((field) => atScale(field, scaleOf(toPicture))),
  );
  const grain = layers.grain * Math.min(1, scaleOf(fromPhoto));
  return { toPicture, toFrame: invert(toPicture), rect, grain, patches, tints };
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
    patches,
    tints,
  } = placeLayers(layers, fromPhoto, picture);
  const painted = cropPixels(picture, rect);
  const { data } = painted;
  const source = wordsOf(picture);
  const [turned, cell, colour, gain, exposed] = [
    new Float32Array(POSE.channels),
    new Float32Array(PART.channels),
    new Float64Array(4),
    new Float64Array(3),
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

      // How far the pixel is skin or lip, and how far a part has drawn it.
      let surface = 1,
        redrawn = 0;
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
        surface *= 1 - open;
        redrawn += (1 - redrawn) * generated;
      }

      for (let i = 0; i < patches.length; i++) {
        if (!look(patches[i], frameX + s, frameY + t, cell) || !cell[PATCH.alpha]) continue;
        changed = true;
        for (let c = 0; c < 3; c++)
          colour[c] += surface * (cell[PATCH.colour + c] * colour[3] - colour[c] * cell[PATCH.alpha]);
      }

      for (let c = 0; c < 3; c++) gain[c] = shade * SKIN_SHADOW[c];
      for (const field of gains) {
        if (look(field, frameX + s, frameY + t, cell)) for (let c = 0; c < 3; c++) gain[c] += cell[c];
      }
      for (let i = 0; i < tints.length; i++) {
        if (!look(tints[i], frameX + s, frameY + t, cell)) continue;
        const share = surface * (1 - cell[TINT.opening] * (1 - redrawn));
        for (let c = 0; c < 3; c++) gain[c] += share * cell[TINT.gain + c];
      }
      const lit = gain[0] !== 0 || gain[1] !== 0 || gain[2] !== 0;
      if (!changed && !lit) continue;
      const lightness = luma(gain);
      for (let c = 0; c < 3; c++) gain[c] = mix(lightness, gain[c], saturation);

      const opacity = Math.max(colour[3], 1e-3);
      for (let c = 0; c < 3; c++) colour[c] = clamp(colour[c] / opacity, 0, 1);
      data[at + 3] = 255 * colour[3];
      if (!data[at + 3]) continue;
      for (let c = 0; c < 3; c++) exposed[c] = lit ? expose(colour[c], gain[c]) : colour[c];
      // Highlights pale as they brighten, which in a toned photo would be a new colour.
      if (lit && saturation < 1) {
        const ratio = (luma(exposed) + BLACK) / (luma(colour) + BLACK);
        for (let c = 0; c < 3; c++) exposed[c] = mix((colour[c] + BLACK) * ratio - BLACK, exposed[c], saturation);
      }
      for (let c = 0; c < 3; c++) data[at + c] = 255 * exposed[c];
    }
  }
  pastePixels(picture, painted, rect.x, rect.y);
}
