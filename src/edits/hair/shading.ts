// How the hair is lit and how rough it is, place by place: what a dye must know to keep its depth.
import { type Field, createField, gridOver, luma, rectOf, resample, scalarField } from "../../base/field";
import { blur, guidedValue, weightedBlur } from "../../base/filters";
import { clamp, smoothstep } from "../../base/maths";
import { toLogit } from "./colour";
import { HAIR } from "./layer";
import { rootsOf } from "./roots";
import type { HairSource } from "./source";

export interface HairShading {
  /** The mean colour of the hair near each place, in logits. The arrays below lie on its coarse grid. */
  colours: Field;
  /** The lightness of what shows through it, in logits. */
  behind: Float32Array;
  /** 1 in solid hair. */
  amount: Float32Array;
  /** 1 where something else shows through. */
  edge: Float32Array;
  /** How much of the hair's light the jaw, the neck and a dark background take. */
  hidden: Float32Array;
  /** How far strands differ from the mean nearby, in logits. */
  roughness: Float32Array;
  /** The same for single hairs, against their neighbours. */
  sharpness: Float32Array;
  /** The picture's noise, as a share of its white. */
  noise: number;
  /** 1 where the hair leaves the scalp. */
  roots: Float32Array;
  /** 1 on the brows and on the beard, where those follow the hair. */
  brows: Float32Array;
  beard: Float32Array;
}

/** These lie on the grid of `field`, a `HAIR` field. Only `lightness` is finer. */
interface Matted {
  field: Field;
  rgb: Field;
  lightness: Field;
  skin: Field;
  cheeks: Field;
  facial?: Field;
  eyeY: number;
}

const STEP = 4;
/** How far below the eyes the brows' cells may reach, in the frame's units. */
const BROW_MARGIN = 8;

const logitAt = (colours: Float32Array, at: number, white: number[]): number =>
  toLogit(clamp(luma(colours, at) / luma(white), 0, 1));

export const lightnessOf = (rgb: Field, white: number[]): Field =>
  scalarField(rgb, (_x, _y, cell) => logitAt(rgb.data, 3 * cell, white));

/** The root mean square of what a blur by `sigma` takes from `lightness`, where it has weight. */
function deviation(lightness: Field, weights: Float32Array, sigma: number, solid: Field): Field {
  const weighted = lightness.data.map((value, cell) => value * weights[cell]);
  const [sums, totals] = [weighted, weights].map((data) => blur(createField(lightness, 1, data), sigma).data);
  const squares = scalarField(
    lightness,
    (_x, _y, cell) => (lightness.data[cell] - sums[cell] / (totals[cell] + 1e-6)) ** 2,
  );
  const means = weightedBlur(resample(blur(squares, 1, 1), solid), solid.data, 9);
  return createField(
    solid,
    1,
    means.data.map((value) => Math.sqrt(Math.max(0, value))),
  );
}

export function measureShading({ white, mesh, grain }: HairSource, matted: Matted): HairShading {
  const { field, rgb, lightness, skin, cheeks, facial, eyeY } = matted;
  const grid = gridOver(rectOf(field), STEP);
  const onGrid = (of: Field): Float32Array => resample(of, grid).data;
  const share = scalarField(field, (_x, _y, cell) =>
    clamp(guidedValue(field.data, cell * HAIR.channels + HAIR.matte, rgb.data, 3 * cell), 0, 1),
  );
  const near = blur(share, 3);
  const solid = scalarField(field, (_x, _y, cell) => near.data[cell] ** 6);
  const [fineSolid, coarseSolid] = [resample(solid, lightness).data, resample(solid, grid)];
  const cells = onGrid(field);
  const colours = createField(grid, 3);
  for (let at = 0; at < colours.data.length; at++) {
    const local = cells[Math.floor(at / 3) * HAIR.channels + HAIR.local + (at % 3)];
    colours.data[at] = toLogit(clamp(local / white[at % 3], 0, 1));
  }
  const shadows = scalarField(field, (_x, _y, cell) => {
    const darkness = smoothstep(0.3, 0.1, luma(rgb.data, 3 * cell) / luma(white));
    return cheeks.data[cell] + 0.6 * (1 - share.data[cell]) * darkness;
  });
  const follows = facial ? onGrid(facial) : new Float32Array(coarseSolid.data.length);
  const brows = scalarField(grid, (_x, y, cell) => (y < eyeY + BROW_MARGIN ? follows[cell] : 0)).data;
  return {
    colours,
    behind: scalarField(grid, (_x, _y, cell) => logitAt(cells, cell * HAIR.channels + HAIR.behind, white)).data,
    amount: coarseSolid.data.map((value, cell) => value * (1 - follows[cell])),
    edge: onGrid(blur(share, 5)).map((value) => smoothstep(0.95, 0.65, value)),
    hidden: onGrid(blur(shadows, 14)),
    roughness: deviation(lightness, fineSolid, 4, coarseSolid).data,
    sharpness: deviation(lightness, fineSolid, 1, coarseSolid).data,
    noise: grain / luma(white),
    roots: rootsOf(resample(skin, grid), mesh),
    brows,
    beard: follows.map((value, cell) => value - brows[cell]),
  };
}
