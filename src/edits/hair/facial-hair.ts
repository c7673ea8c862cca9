// Brows and beards are hairs over skin, so a pixel's share of hair is how far its lightness is from the skin's.
import { type Field, luma, resample, scalarField } from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import { clamp, mix, smoothstep } from "../../base/maths";
import { HAIR } from "./layer";
import type { HairSource } from "./source";

/** Which of them take the hair's colour. */
export interface Followers {
  brows: boolean;
  beard: boolean;
}

/** Hairs that differ from the skin by less than this, in lightness, cannot be told from it. */
const LEAST_CONTRAST = 0.06;
/** Even the pixels that differ most from the skin hold some of it. The hairs themselves differ this much more. */
const HAIR_CONTRAST = 1.5;
const LUMA_WEIGHTS = [0, 1, 2].map((c) => luma([0, 1, 2].map((each) => Number(each === c))));

/** Where the followers are, on the grid of the source's masks. */
export const facialRegion = ({ brows, beard, own }: HairSource, followers: Followers): Field =>
  scalarField(
    own,
    (_x, _y, cell) =>
      own.data[cell] * (Number(followers.brows) * brows.data[cell] + Number(followers.beard) * beard.data[cell]),
  );

/** Adds the hairs in `region` to a `HAIR` field. Returns how far each cell is of them and not of the head's hair. */
export function addFacialHair(field: Field, source: HairSource, region: Field): Field {
  const [rgb, wanted, hair, skin, brows, beard] = [
    source.rgb,
    region,
    source.hair,
    source.skin,
    source.brows,
    source.beard,
  ].map((each) => resample(each, field));
  const bare = skin.data.map((value, cell) => Math.max(0, value - brows.data[cell] - beard.data[cell]) ** 4);
  const behind = weightedBlur(rgb, bare, 6).data;
  const contrastOf = (colours: Float32Array, cell: number): number => luma(colours, 3 * cell) - luma(behind, 3 * cell);
  const contrasts = scalarField(field, (_x, _y, cell) => wanted.data[cell] * contrastOf(rgb.data, cell));
  // Hairs are darker than the skin or lighter, and what differs the other way is the skin's own shine or shadow.
  const sides = blur(contrasts, 30).data;
  const distinct = contrasts.data.map((value, cell) => (value * sides[cell] > 0 ? 100 * value ** 2 : 0));
  const local = weightedBlur(rgb, distinct, 6).data.map((value, at) =>
    clamp(mix(behind[at], value, HAIR_CONTRAST), value / 2, 1),
  );
  const [near, wide] = [blur(wanted, 1.5, 1).data, blur(wanted, 5).data];
  const shares = scalarField(field, (_x, _y, cell) => smoothstep(0, 0.1, wide[cell]) * (1 - hair.data[cell]));
  shares.data.forEach((share, cell) => {
    if (!share) return;
    const blend = (channel: number, value: number): void => {
      const at = cell * HAIR.channels + channel;
      field.data[at] = mix(field.data[at], value, share);
    };
    const contrast = contrastOf(local, cell);
    const slope = (smoothstep(0.05, 0.6, near[cell]) * contrast) / (contrast ** 2 + LEAST_CONTRAST ** 2);
    blend(HAIR.matte + 3, -slope * luma(behind, 3 * cell));
    for (let c = 0; c < 3; c++) {
      blend(HAIR.matte + c, LUMA_WEIGHTS[c] * slope);
      blend(HAIR.local + c, local[3 * cell + c]);
      blend(HAIR.behind + c, behind[3 * cell + c]);
    }
  });
  return shares;
}
