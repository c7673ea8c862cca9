// Drawn strands and locks, combed the way that the photo's hair lies.
import { type Field, createField, gridOver, rectOf, resample, scalarField } from "../../base/field";
import { blur } from "../../base/filters";
import { clamp, mix, smoothstep } from "../../base/maths";
import { directionsOn, lineIntegralNoise, strandDirections } from "../shared/strands";
import { TEXTURE } from "./layer";

/** Widths are in the frame's units, and lengths in widths. A strand is drawn no finer than `pixels` of the photo's. */
const STRAND = { finest: 0.45, widest: 1, pixels: 1.3, length: 14 };
const LOCK = { width: 2.4, length: 28 };
const COHERENCE = { coiled: 0.2, straight: 0.42 };

/** 1 if `lightness` changes only across `ways`, and 0 if as much along them. */
function coherence({ columns, data }: Field, ways: Field, weights: Float32Array): number {
  let [along, across] = [1e-9, 1e-9];
  for (let cell = columns; cell < data.length - columns; cell++) {
    const dx = data[cell + 1] - data[cell - 1],
      dy = data[cell + columns] - data[cell - columns];
    along += weights[cell] * (dx * ways.data[2 * cell] + dy * ways.data[2 * cell + 1]) ** 2;
    across += weights[cell] * (dy * ways.data[2 * cell] - dx * ways.data[2 * cell + 1]) ** 2;
  }
  return (across - along) / (across + along);
}

/** A `TEXTURE` field, drawn where `wanted` is above 0. `scale` is the picture's pixels for each unit of the frame. */
export function drawTexture(lightness: Field, solid: Float32Array, wanted: Field, scale: number): Field {
  // Shading and the hair's own outline would be taken for strands that run along them.
  const smooth = blur(lightness, 1.5).data;
  const fibres = scalarField(lightness, (_x, _y, cell) => lightness.data[cell] - smooth[cell]);
  const trusted = solid.map((value) => value ** 3 + 1e-3);
  const ways = strandDirections(fibres, trusted);
  // Tight coils and stubble have no long strands.
  const straightness = smoothstep(COHERENCE.coiled, COHERENCE.straight, coherence(fibres, ways, trusted));
  const lengthOf = (longest: number): number => Math.round(mix(1, longest, straightness));
  const [fine, coarse] = [clamp(STRAND.pixels / scale, STRAND.finest, STRAND.widest), LOCK.width].map((step) =>
    gridOver(rectOf(lightness), step),
  );
  const strands = lineIntegralNoise(
    directionsOn(fine, ways),
    lengthOf(STRAND.length),
    resample(wanted, fine).data,
  ).data;
  const locks = resample(lineIntegralNoise(directionsOn(coarse, ways), lengthOf(LOCK.length)), fine).data;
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
