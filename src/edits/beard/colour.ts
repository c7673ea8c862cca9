// The colour that a new beard takes from the person, and the light that falls on it.
import { sortBy } from "es-toolkit";
import { type Field, FRAME_RECT, gridOver, luma, resample, scalarField } from "../../base/field";
import { weightedBlur } from "../../base/filters";
import { clamp, mean, mix, range, smoothstep } from "../../base/maths";
import type { FaceClass } from "../../vision/parsing";
import { onCheeks } from "../shared/cheeks";
import { maskOn } from "../shared/class-masks";
import type { PhotoFace } from "../shared/photo-face";
import { inScene } from "../shared/scene-colour";
import type { BeardZones } from "./zones";

const GRID = gridOver(FRAME_RECT, 2);
/** In cells. With less hair than this, the brows decide. */
const LEAST_HAIR = 150;
/** The quantiles of lightness that are taken for the hair's own colour: not its gloss, nor skin that shows through. */
const QUANTILES = { hair: [0.12, 0.5], brows: [0, 0.25] };
/** A beard is this much like the brows, and otherwise like the hair. */
const LIKE_BROWS = 0.3;
/** Beards are redder than the hair of the head, and single hairs are darker than a mass of them. */
const WARMER = [0.95, 0.85, 0.78];
/** How light hair of each colour is in a photo. */
const LIGHTNESS = { black: 0.22, brown: 0.32, fair: 0.38, white: 0.52 };
/** Short black hair shows the scalp, so a black beard is held to this share of the cheeks' lightness. */
const BESIDE_SKIN = 0.35;
const DARK_BROWN = [0.16, 0.12, 0.1];
/** How far the light on the skin is smoothed, and its limits. */
const LIGHT = { blur: 4, least: 0.35, most: 1.25 };

function colourOf(face: PhotoFace, name: FaceClass, [from, to]: number[], least: number): number[] | undefined {
  const [{ data }, own] = [resample(face.aligned.rgb, GRID), resample(face.head().own, GRID).data];
  const mask = maskOn(GRID, face, name).data;
  const found = range(mask.length).filter((cell) => mask[cell] * own[cell] > 0.7);
  if (found.length < least) return undefined;
  const cells = sortBy(
    found.map((cell) => ({ cell, lightness: luma(data, 3 * cell) })),
    ["lightness"],
  ).slice(from * found.length, to * found.length);
  return range(3).map((c) => mean(cells.map(({ cell }) => data[3 * cell + c])));
}

/** As the photo would show it in the cheeks' light. */
export function beardColour(face: PhotoFace): number[] {
  const hair = colourOf(face, "hair", QUANTILES.hair, LEAST_HAIR);
  const brows = colourOf(face, "brows", QUANTILES.brows, 12) ?? hair ?? inScene(face.scene(), DARK_BROWN);
  const { saturation, white } = face.scene();
  const lightness = luma(hair ?? brows) / white;
  const pigmented = smoothstep(LIGHTNESS.white, LIGHTNESS.fair, lightness);
  const colour = brows.map((value, c) => {
    const warmer = mix(luma(WARMER), WARMER[c], saturation);
    return mix(hair?.[c] ?? value, value, LIKE_BROWS * pigmented) * mix(1, warmer, pigmented);
  });
  const darker = Math.min(
    1,
    (BESIDE_SKIN * luma(onCheeks(face.aligned.rgb, face.aligned.mesh))) / (luma(colour) + 1e-3),
  );
  return colour.map((value) => value * mix(1, darker, smoothstep(LIGHTNESS.brown, LIGHTNESS.black, lightness)));
}

/** The skin's lightness at each place, for each unit of the cheeks'. */
export function lightOnJaw({ aligned: { rgb, mesh } }: PhotoFace, { flesh: skin, shavable, beard }: BeardZones): Field {
  const { data } = resample(rgb, skin);
  const lightness = weightedBlur(
    scalarField(skin, (_x, _y, cell) => luma(data, 3 * cell)),
    skin.data.map((share, cell) => share * shavable.data[cell] * (1 - 0.9 * beard.data[cell])),
    LIGHT.blur,
  );
  const cheeks = onCheeks(lightness, mesh)[0] + 1e-3;
  return { ...lightness, data: lightness.data.map((value) => clamp(value / cheeks, LIGHT.least, LIGHT.most)) };
}
