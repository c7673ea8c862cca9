import { type Field, type Grid, createField, eachCell, luma, resample } from "../../base/field";
import { blur } from "../../base/filters";
import { scaleOf } from "../../base/geometry";
import { mix, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import type { Theta } from "../../confignet/parameters";
import { PART, PEDESTAL, SKIN } from "../layers";
import type { PhotoFace } from "../shared/photo-face";

/** One face with its features moved. */
export interface Expression {
  face: PhotoFace;
  /** The edited θ, whole. */
  theta: Theta;
  /** The landmarks before and after. */
  from: Mesh;
  to: Mesh;
  /** From 0 to 1: how sharply the face is focused. */
  sharpness: number;
  /** The `SKIN` layer, if the skin moves. */
  skin?: Field;
}

/** How much a redrawing is sharpened, to make up for the painters' bilinear sampling of it. */
const SHARPENING = 0.3;
/** The blur of a face that is wholly out of focus, in frame units. */
const DEFOCUS = 0.7;
/** A photo with less saturation counts as monochrome. */
const LEAST_SATURATION = 0.1;

/** The `SKIN` layer on a sketch's grid. */
export const skinOn = ({ skin }: Expression, grid: Grid): Field =>
  skin ? resample(skin, grid) : createField(grid, SKIN.channels);

/** The photo as `skin`, on a sketch's grid, moves and shades it. */
export function movedSkin({ face }: Expression, skin: Field): Field {
  const picture = face.closeUp(skin, skin);
  const { data } = picture;
  for (let cell = 0; cell < data.length / 3; cell++) {
    const gain = Math.exp(skin.data[cell * SKIN.channels + SKIN.shade]);
    for (let at = 3 * cell; at < 3 * cell + 3; at++) data[at] = (data[at] + PEDESTAL) * gain - PEDESTAL;
  }
  return picture;
}

/** Sets a `PART` layer's new pixels: `picture` where `hole` is, at `share` of its strength. */
export function showPicture(
  part: Field,
  { face, sharpness }: Expression,
  picture: Field,
  hole: Float32Array,
  share = 1,
): Field {
  const { saturation, tint } = face.scene();
  const pixel = 1 / scaleOf(face.aligned.toPhoto);
  // It is softened instead where the photo is coarser, or out of focus.
  const softness = mix(-SHARPENING, 1, Math.max(1 - sharpness, smoothstep(1, 2.2, pixel / picture.step)));
  const soft = blur(picture, Math.max(picture.step / 2, pixel / 2, DEFOCUS * (1 - sharpness)), 1).data;
  const colour = new Float32Array(3);
  eachCell(part, (_x, _y, cell) => {
    // The redrawing holds the photo's own pixels wherever the hole fades, so it can cover them early.
    const alpha = share * smoothstep(0, 0.5, hole[cell]);
    if (!alpha) return;
    for (let c = 0; c < 3; c++) colour[c] = mix(picture.data[3 * cell + c], soft[3 * cell + c], softness);
    // The painters desaturate new pixels as the photo is, and these have its colours already.
    const grey = luma(colour);
    for (let c = 0; c < 3; c++)
      part.data[cell * PART.channels + PART.colour + c] =
        alpha * mix(grey * tint[c], colour[c], 1 / Math.max(saturation, LEAST_SATURATION));
    part.data[cell * PART.channels + PART.generatedAlpha] = alpha;
  });
  return part;
}
