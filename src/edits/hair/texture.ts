// Drawn strands and locks, combed the way that the photo's hair lies.
import { type Field, createField, gridOver, rectOf, resample } from "../../base/field";
import { blur } from "../../base/filters";
import { clamp, smoothstep } from "../../base/maths";
import { directionsOn, lineIntegralNoise, strandDirections } from "../shared/strands";
import { TEXTURE } from "./layer";

/** Widths are in the frame's units, and lengths in widths. A strand is drawn no finer than `pixels` of the photo's. */
const STRAND = { finest: 0.45, widest: 1, pixels: 1.3, length: 14 };
const LOCK = { width: 2.4, length: 28 };

/** A `TEXTURE` field, drawn where `wanted` is above 0. `scale` is the picture's pixels for each unit of the frame. */
export function drawTexture(lightness: Field, solid: Float32Array, wanted: Field, scale: number): Field {
  // Shading and the hair's own outline would be taken for strands that run along them.
  const smooth = blur(lightness, 1.5).data;
  const ways = strandDirections(
    createField(
      lightness,
      1,
      lightness.data.map((value, cell) => value - smooth[cell]),
    ),
    solid.map((value) => value ** 3 + 1e-3),
  );
  const [fine, coarse] = [clamp(STRAND.pixels / scale, STRAND.finest, STRAND.widest), LOCK.width].map((step) =>
    gridOver(rectOf(lightness), step),
  );
  const strands = lineIntegralNoise(directionsOn(fine, ways), STRAND.length, resample(wanted, fine).data).data;
  const locks = resample(lineIntegralNoise(directionsOn(coarse, ways), LOCK.length), fine).data;
  // On a small face, strands are finer than the pixels.
  const visible = Math.min(1, scale);
  const texture = createField(fine, TEXTURE.channels);
  for (let cell = 0; cell < strands.length; cell++) {
    texture.data[cell * TEXTURE.channels + TEXTURE.strands] = visible * strands[cell];
    // A highlight lightens some locks, and hardly darkens the rest.
    texture.data[cell * TEXTURE.channels + TEXTURE.locks] = 2 * smoothstep(-0.8, 2, locks[cell]) - 0.5;
  }
  return texture;
}
