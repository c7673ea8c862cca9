// Brows and beards are hairs over skin, so a pixel's share of hair is how far its lightness is from the skin's.
import { type Field, type Grid, createField, luma, resample, scalarField } from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import { mix, smoothstep } from "../../base/maths";
import { HAIR } from "./layer";
import type { HairSource } from "./source";

/** Which of them take the hair's colour. */
export interface Followers {
  brows: boolean;
  beard: boolean;
}

/** Hairs that differ from the skin by less than this, in lightness, cannot be told from it. */
const LEAST_CONTRAST = 0.06;
const LUMA_WEIGHTS = [0, 1, 2].map((c) => luma([0, 1, 2].map((each) => Number(each === c))));

/** Where the followers are, on the grid of the source's masks. */
export const facialRegion = ({ brows, beard, own }: HairSource, followers: Followers): Field =>
  scalarField(
    own,
    (_x, _y, cell) =>
      own.data[cell] * (Number(followers.brows) * brows.data[cell] + Number(followers.beard) * beard.data[cell]),
  );

/**
 * Adds the hairs in `region` to a `HAIR` field, and their colours to `local`. Returns how far each cell of `local` is
 * of them and not of the head's hair.
 */
export function addFacialHair(field: Field, local: Field, source: HairSource, region: Field, grid: Grid): Float32Array {
  const [rgb, wanted, hair, skin, brows, beard] = [
    source.rgb,
    region,
    source.hair,
    source.skin,
    source.brows,
    source.beard,
  ].map((each) => resample(each, grid));
  const lightness = scalarField(grid, (_x, _y, cell) => luma(rgb.data, 3 * cell));
  const bare = skin.data.map((value, cell) => Math.max(0, value - brows.data[cell] - beard.data[cell]) ** 4);
  const ofSkin = weightedBlur(lightness, bare, 6).data;
  const distinct = wanted.data.map((value, cell) => 100 * value ** 2 * (lightness.data[cell] - ofSkin[cell]) ** 2);
  const colours = weightedBlur(rgb, distinct, 4);
  const [near, wide] = [blur(wanted, 1.5, 1).data, blur(wanted, 5).data];
  const shares = scalarField(grid, (_x, _y, cell) => smoothstep(0, 0.1, wide[cell]) * (1 - hair.data[cell]));

  const weights = createField(grid, 4);
  near.forEach((value, cell) => {
    const contrast = luma(colours.data, 3 * cell) - ofSkin[cell];
    const slope = (smoothstep(0.05, 0.6, value) * contrast) / (contrast ** 2 + LEAST_CONTRAST ** 2);
    weights.data.set([...LUMA_WEIGHTS.map((weight) => weight * slope), -slope * ofSkin[cell]], 4 * cell);
  });
  const added = resample(weights, field).data;
  const blendColours = (into: Field, offset: number): Float32Array => {
    const [share, colour] = [shares, colours].map((each) => resample(each, into).data);
    for (let cell = 0; cell < share.length; cell++) {
      const at = cell * into.channels + offset;
      for (let c = 0; c < 3; c++) into.data[at + c] = mix(into.data[at + c], colour[3 * cell + c], share[cell]);
    }
    return share;
  };
  blendColours(field, HAIR.local).forEach((share, cell) => {
    const at = cell * HAIR.channels + HAIR.matte;
    for (let k = 0; k < 4; k++) field.data[at + k] = mix(field.data[at + k], added[4 * cell + k], share);
  });
  return blendColours(local, 0);
}
