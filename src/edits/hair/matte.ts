// The hair's share of each pixel, at any resolution, and what a dye needs to know of it.
import { type Field, type Grid, createField, eachCell, gridOver, luma, resample, scalarField } from "../../base/field";
import { blur, guidedWeights, weightedBlur } from "../../base/filters";
import { type Point, boundsOf, centreOf } from "../../base/geometry";
import { EYES, outlineOf } from "../../base/landmarks";
import { mix, smoothstep } from "../../base/maths";
import { lineIntegralNoise, lockNoise, strandDirections } from "../shared/strands";
import { toLog } from "./colour";
import { type Followers, addFacialHair, facialRegion } from "./facial-hair";
import { HAIR } from "./layer";
import { rootsOf } from "./roots";
import type { HairSource } from "./source";

export interface HairMatte {
  /** A `HAIR` field. */
  field: Field;
  /** The mean colour of the hair near each place. The arrays below lie on its coarse grid. */
  local: Field;
  amount: Float32Array;
  /** 1 at the hairline, where skin shows through. */
  thin: Float32Array;
  /** 1 where the background does. */
  outline: Float32Array;
  /** How much of the hair's light the jaw, the neck and a dark background take. */
  hidden: Float32Array;
  /** How far single strands differ from their neighbours, in log lightness. */
  roughness: Float32Array;
  /** 1 where the hair leaves the scalp. */
  roots: Float32Array;
  /** 1 on the brows and the beard, where those follow the hair. */
  facial?: Float32Array;
  /** Brows lie above this, and a beard below. */
  eyeY: number;
}

/** Fewer cells of hair than this are the parser's noise. */
const FEWEST_CELLS = 30;
/** Room around the mask for wisps, in the frame's units. */
const MARGIN = 16;
const COARSE_STEP = 4;
/** The guided filter's window, and the variance of colour that it takes for noise. */
const GUIDE = { sigma: 8, epsilon: 3e-4 };

const spread = (field: Field, sigma: number): Float32Array => blur(field, sigma).data;

/** Where there is surely hair, surely none, and where there may be some. All lie on one grid. */
function trimap(hair: Field, skin: Field, rgb: Field, eyeY: number) {
  const on = (value: (cell: number) => number): Field => scalarField(hair, (_x, _y, cell) => value(cell));
  const above = scalarField(hair, (_x, y) => smoothstep(eyeY + 25, eyeY - 5, y)).data;
  const [near, wide, nearSkin] = [spread(hair, 2.5), spread(hair, 6), spread(skin, 5)];
  // A hairline thins out over the skin far more slowly than an outline does over the background.
  const thin = on((cell) => smoothstep(0.01, 0.15, nearSkin[cell]) * above[cell]);
  // Below the eyes the face has a firm edge, whose shadow is not hair.
  const cheeks = on((cell) => skin.data[cell] * (1 - above[cell]));
  const darkness = (cell: number): number => smoothstep(0.2, 0.08, luma(rgb.data, 3 * cell));
  return {
    thin,
    outline: on((cell) => smoothstep(0.97, 0.7, wide[cell])),
    hidden: blur(
      on((cell) => cheeks.data[cell] + 0.45 * (1 - hair.data[cell]) * darkness(cell)),
      11,
    ),
    solid: on((cell) => smoothstep(0.75, 0.98, near[cell]) * (1 - 0.95 * thin.data[cell])),
    clear: on((cell) => smoothstep(0.2, 0.02, mix(near[cell], 2 * wide[cell], thin.data[cell]))),
    possible: on((cell) => smoothstep(0.02, 0.2, wide[cell]) * smoothstep(0.98, 0.7, cheeks.data[cell])),
  };
}

/** From the strands that are darker than their neighbours: the lighter ones are mostly highlights. */
function roughnessOf(lightness: Field, solid: Float32Array, grid: Grid): Float32Array {
  const smooth = weightedBlur(lightness, solid, 2.5).data;
  const darker = createField(
    lightness,
    1,
    lightness.data.map((value, cell) => Math.min(0, value - smooth[cell]) ** 2),
  );
  return resample(weightedBlur(darker, solid, 7), grid).data.map((value) => Math.sqrt(2 * Math.max(0, value)));
}

/** Undefined for a head with no hair to speak of. `painted` is the brush's work, on the grid of the source's masks. */
export function findHair(source: HairSource, followers: Followers, painted?: Field): HairMatte | undefined {
  const brushed = (cell: number): number => painted?.data[cell] ?? 0;
  const corrected = (field: Field, whenAdded: number, whenErased?: number): Field =>
    scalarField(field, (_x, _y, cell) => {
      const value = field.data[cell];
      return mix(value, brushed(cell) > 0 ? whenAdded : (whenErased ?? value), Math.abs(brushed(cell)));
    });
  const [anyHair, own] = [corrected(source.hair, 1, 0), corrected(source.own, 1, 0)];
  const facial = facialRegion(source, followers);
  const found: Point[] = [];
  eachCell(own, (x, y, cell) => anyHair.data[cell] * own.data[cell] + facial.data[cell] > 0.3 && found.push([x, y]));
  if (found.length < FEWEST_CELLS && !painted?.data.some((value) => value > 0.5)) return undefined;

  const bounds = boundsOf(found, MARGIN);
  const [fine, rough, coarse] = [1, own.step, COARSE_STEP].map((step) => gridOver(bounds, step));
  const [sure, skin, excluded, mine, colours] = [
    anyHair,
    corrected(source.skin, 0),
    corrected(source.excluded, 0),
    own,
    source.rgb,
  ].map((field) => resample(field, rough));
  const hair = scalarField(rough, (_x, _y, cell) => smoothstep(0.2, 0.7, sure.data[cell]));
  const eyeY = centreOf(source.mesh, EYES.flatMap(outlineOf))[1];
  const zones = trimap(hair, skin, colours, eyeY);
  const onFine = (value: (cell: number) => number): Float32Array =>
    resample(
      scalarField(rough, (_x, _y, cell) => value(cell)),
      fine,
    ).data;

  const rgb = resample(source.rgb, fine);
  const solid = resample(zones.solid, fine).data;
  const possible = onFine(
    (cell) => zones.possible.data[cell] * mine.data[cell] * smoothstep(0.85, 0.4, excluded.data[cell]),
  );
  // Between what is surely hair and what surely is not, a pixel's colour tells how much of each it holds.
  const certainty = onFine((cell) => 0.03 + zones.solid.data[cell] + zones.clear.data[cell]);
  const weights = guidedWeights(rgb, resample(hair, fine).data, GUIDE.sigma, GUIDE.epsilon, certainty).data;

  const amount = scalarField(rough, (_x, _y, cell) => hair.data[cell] ** 4 * mine.data[cell]);
  const nearby = weightedBlur(
    colours,
    amount.data.map((value, cell) => value * (zones.solid.data[cell] + 0.05)),
    5,
  );
  const local = resample(nearby, fine).data;
  const lightness = scalarField(fine, (_x, _y, cell) => toLog(luma(rgb.data, 3 * cell)));
  const directions = strandDirections(lightness);
  const strands = lineIntegralNoise(directions, 9, possible).data;
  const locks = resample(lockNoise(directions), fine).data;
  // On a small face, strands are finer than the pixels.
  const visible = Math.min(1, source.scale);
  const field = createField(fine, HAIR.channels);
  possible.forEach((share, cell) => {
    const at = cell * HAIR.channels;
    // Exact zeros let the painters skip all that is not hair.
    for (let k = 0; k < 4; k++)
      field.data[at + HAIR.matte + k] = share * mix(weights[4 * cell + k], Number(k === 3), solid[cell]);
    for (let c = 0; c < 3; c++) field.data[at + HAIR.local + c] = local[3 * cell + c];
    field.data[at + HAIR.strands] = visible * strands[cell];
    field.data[at + HAIR.locks] = locks[cell];
  });
  const onCoarse = (of: Field): Float32Array => resample(of, coarse).data;
  const means = resample(nearby, coarse);
  return {
    field,
    local: means,
    eyeY,
    facial: followers.brows || followers.beard ? addFacialHair(field, means, source, facial, rough) : undefined,
    amount: onCoarse(amount),
    thin: onCoarse(blur(zones.thin, 7)),
    outline: onCoarse(zones.outline),
    hidden: onCoarse(zones.hidden),
    roughness: roughnessOf(lightness, solid, coarse),
    roots: rootsOf(resample(skin, coarse), source.mesh),
  };
}
