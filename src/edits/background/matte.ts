// The people's share of each pixel, at any resolution, and the colours on either side of their outline.
import { mapValues } from "es-toolkit";
import { type Field, createField, gridOver, luma, rectOf, resample, sample, scalarField } from "../../base/field";
import { blur, guidedValue, guidedWeights, nearestMarked, weightedBlur } from "../../base/filters";
import { type Similarity, invert } from "../../base/geometry";
import { clamp, mix, smoothstep } from "../../base/maths";
import { type Pixels, createPixels } from "../../image/pixels";
import type { People } from "../../vision/people";

/** Where each value lies in a matte's cell. `weights` take a colour to the people's share, within `low` and `high`. */
const MATTE = { weights: 0, low: 4, high: 5, front: 6, behind: 9, channels: 12 };

/** How far the true outline may lie from the rough one, in cells: on a body, and on hair. */
const BAND = { body: 5, hair: 16 };
/** How far it may lie from the first fit's, off hair. */
const FINE_BAND = 1.5;
/** The guided filter's windows, in cells, and the variance of colour that it takes for noise. */
const GUIDE = { wide: 9, narrow: 2, epsilon: 4e-5 };
/** A fitted share is never quite 0 or 1, so this much is cut off each end. */
const CUT = { body: 0.25, hair: 0.06 };

/** How much of the step from background to person colour alone must explain, to be trusted at all and fully. */
const CONTRAST = { low: 0.45, high: 0.8 };
/** Where it is not trusted, only detail finer than this many cells keeps a partial share. */
const DOUBT = 1.5;

/** How much lightness varies from cell to cell of the background: on a calm one, and on a cluttered one. */
const CLUTTER = { low: 0.012, high: 0.03 };

export interface Matte {
  field: Field;
  /** The picture at half the matte's resolution, and how surely each cell of it holds nothing of a person. */
  rgb: Field;
  clear: Float32Array;
}

/** The distance from a mask's outline, in the picture's pixels: positive inside. */
function signedDistance(mask: Field): Field {
  const [fromInside, fromOutside] = [true, false].map(
    (inside) => nearestMarked(mask, (cell) => mask.data[cell] > 0.5 === inside).distance.data,
  );
  return scalarField(mask, (_x, _y, cell) => fromOutside[cell] - fromInside[cell]);
}

/** What is surely a person and what surely is not, and the weights that best tell their colours apart nearby. */
function fitSides({ rgb, person, hair }: People, cellSide: number) {
  const on = (value: (cell: number) => number): Field => scalarField(rgb, (_x, _y, cell) => value(cell));
  const nearHair = blur(hair, 0.5 * BAND.hair * cellSide).data;
  const distances = signedDistance(person).data;
  const trimap = (wispy: (cell: number) => number) => {
    const hairy = on((cell) => smoothstep(0.005, 0.1, nearHair[cell]) * wispy(cell));
    const inside = distances.map(
      (distance, cell) => distance / (cellSide * mix(BAND.body, BAND.hair, hairy.data[cell])),
    );
    return {
      hairy,
      inside: on((cell) => inside[cell]),
      solid: on((cell) => smoothstep(0.3, 0.7, inside[cell])),
      empty: on((cell) => smoothstep(-0.65, -1, inside[cell])),
    };
  };
  const {
    inside: { data: inside },
    solid,
    empty,
  } = trimap(() => 1);
  const certainty = inside.map((depth) => 0.02 + smoothstep(0.1, 0.7, Math.abs(depth)));
  const sides = inside.map((depth) => Number(depth > 0));
  const weights = guidedWeights(rgb, sides, GUIDE.wide * cellSide, GUIDE.epsilon, certainty);
  const fit = (colours: Field): Field => on((cell) => guidedValue(weights.data, 4 * cell, colours.data, 3 * cell));
  const [inner, outer] = [solid, empty].map(({ data }) => fit(weightedBlur(rgb, data, 0.5 * GUIDE.wide * cellSide)));
  const fitted = fit(rgb).data;
  const broad = blur(
    on((cell) => clamp(fitted[cell], 0, 1)),
    DOUBT * cellSide,
    1,
  );
  // Against clutter, a twig passes for a wisp, so none is looked for.
  const lightness = on((cell) => luma(rgb.data, 3 * cell));
  const smooth = blur(lightness, cellSide, 1).data;
  const detail = on((cell) => Math.abs(lightness.data[cell] - smooth[cell]));
  const clutter = weightedBlur(detail, empty.data, GUIDE.wide * cellSide).data;
  return { ...trimap((cell) => smoothstep(CLUTTER.high, CLUTTER.low, clutter[cell])), weights, inner, outer, broad };
}

export function createMatte({ rgb, person, hair }: People): Matte {
  const { step } = rgb;
  const coarse = gridOver(rectOf(rgb), 2 * step);
  const small = mapValues({ rgb, person, hair }, (field) => resample(field, coarse));
  const { hairy, solid, empty, weights, inner, outer, broad } = mapValues(
    fitSides(small, step),
    (field) => resample(field, rgb).data,
  );
  const shares = scalarField(rgb, (_x, _y, cell) => {
    const [share, contrast] = [guidedValue(weights, 4 * cell, rgb.data, 3 * cell), inner[cell] - outer[cell]];
    // Where the two sides' colours differ, a partial share is a wisp. Elsewhere it is doubt, and would be a smudge.
    const keyed = (share - outer[cell]) / Math.max(contrast, CONTRAST.low);
    const hardened = share - broad[cell] + smoothstep(0.38, 0.62, broad[cell]);
    return clamp(mix(hardened, keyed, smoothstep(CONTRAST.low, CONTRAST.high, contrast)), solid[cell], 1 - empty[cell]);
  });

  const narrow = guidedWeights(rgb, shares.data, GUIDE.narrow * step, GUIDE.epsilon).data;
  const nearby = blur(shares, FINE_BAND * step);
  const [around, own] = [nearby, shares].map((field) => resample(field, coarse).data);
  const only = (side: (share: number) => number): Float32Array =>
    own.map((share, cell) => smoothstep(0.85, 1, side(share)) * smoothstep(0.7, 0.95, side(around[cell])));
  const clear = only((share) => 1 - share);
  const [front, behind] = [only((share) => share), clear].map(
    (pure) => resample(weightedBlur(small.rgb, pure, 2 * step), rgb).data,
  );
  const field = createField(rgb, MATTE.channels);
  for (let cell = 0, at = 0; cell < hairy.length; cell++, at += MATTE.channels) {
    const cut = mix(CUT.body, CUT.hair, hairy[cell]);
    for (let k = 0; k < 4; k++)
      field.data[at + MATTE.weights + k] = (narrow[4 * cell + k] - (k === 3 ? cut : 0)) / (1 - 2 * cut);
    field.data[at + MATTE.low] = mix(smoothstep(0.8, 0.95, nearby.data[cell]), solid[cell], hairy[cell]);
    field.data[at + MATTE.high] = mix(smoothstep(0.05, 0.2, nearby.data[cell]), 1 - empty[cell], hairy[cell]);
    for (let c = 0; c < 3; c++) {
      field.data[at + MATTE.front + c] = front[3 * cell + c];
      field.data[at + MATTE.behind + c] = behind[3 * cell + c];
    }
  }
  return { field, rgb: small.rgb, clear };
}

/** The background alone, as a picture like `pixels`: its own colour, and its share of each pixel as opacity. */
export function extractBackground({ field }: Matte, pixels: Pixels, fromPhoto: Similarity): Pixels {
  const { width, height, data } = pixels;
  const background = createPixels(width, height);
  background.data.set(data);
  const { a: zoom, tx, ty } = invert(fromPhoto);
  const [cell, colour] = [new Float32Array(MATTE.channels), new Float32Array(3)];
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 4) {
      sample(field, zoom * (column + 0.5) + tx, zoom * (row + 0.5) + ty, cell);
      for (let c = 0; c < 3; c++) colour[c] = data[at + c] / 255;
      const share = clamp(guidedValue(cell, MATTE.weights, colour, 0), cell[MATTE.low], cell[MATTE.high]);
      if (!share) continue;
      // What the two smooth colours do not explain goes to each by its share, by least squares.
      const rest = (1 - share) / (share ** 2 + (1 - share) ** 2);
      for (let c = 0; c < 3; c++) {
        const behind = cell[MATTE.behind + c];
        background.data[at + c] = 255 * (behind + rest * (colour[c] - mix(behind, cell[MATTE.front + c], share)));
      }
      background.data[at + 3] *= 1 - share;
    }
  }
  return background;
}
