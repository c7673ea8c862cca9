// Finds the photo's own hair. The generator's mask only says roughly where it is, and ends at the frame, so it
// teaches colour models of hair, skin, clothes and background, which then decide each place.
import { CHIN, EYES } from "../../base/landmarks";
import { clamp, mix, range, smoothstep } from "../../base/maths";
import { FRAME_RECT, type Field, createField, eachCell, luma, resample, scalarField } from "../../base/field";
import { blur, guidedFilter } from "../../base/filters";
import { centreOf, insetIn, pointOf } from "../../base/geometry";
import { HEAD_GRID, type Head } from "../shared/head";
import { PEDESTAL } from "../layers";
import type { AlignedFace } from "../../vision/aligned-face";

const BINS = 20;

const bin = (value: number, low: number, high: number): number =>
  clamp(Math.floor(((value - low) / (high - low)) * BINS), 0, BINS - 1);

/** Each cell's bin, by log lightness and two log tints: shading then moves a colour along one axis only. */
function colourBins({ data }: Field): Int32Array {
  return Int32Array.from({ length: data.length / 3 }, (_, cell) => {
    const logs = [0, 1, 2].map((c) => Math.log(data[3 * cell + c] + 2 * PEDESTAL));
    const [warm, green] = [logs[0] - logs[2], logs[1] - (logs[0] + logs[2]) / 2];
    return (bin(luma(logs), -2.15, 0.15) * BINS + bin(warm, -0.5, 1.1)) * BINS + bin(green, -0.35, 0.25);
  });
}

/** Each cell's bin by its fine contrast, which tells hair from a collar or a wall of the same colour. */
function textureBins(rgb: Field): Int32Array {
  const logs = scalarField(rgb, (_x, _y, cell) => Math.log(Math.max(0, luma(rgb.data, 3 * cell)) + PEDESTAL));
  const smooth = blur(logs, 1, 1).data;
  // A mean of logs, so that one strong edge does not make a smooth place rough.
  const ripples = createField(
    rgb,
    1,
    logs.data.map((value, cell) => Math.log(Math.abs(value - smooth[cell]) + 0.003)),
  );
  return Int32Array.from(resample(blur(ripples, 2.5), HEAD_GRID).data, (value) => bin(value, -5.8, -1.8));
}

/** The smoothed density of each bin among the weighted cells. */
function binModel(bins: Int32Array, weights: Float32Array): Float32Array {
  let density = new Float32Array(BINS ** 3);
  const total = weights.reduce((a, b) => a + b, 1);
  weights.forEach((weight, cell) => (density[bins[cell]] += weight / total));
  for (const stride of [1, BINS, BINS * BINS]) {
    const sharp = density;
    density = sharp.map((value, i) => 0.5 * value + 0.25 * ((sharp[i - stride] ?? 0) + (sharp[i + stride] ?? 0)));
  }
  return density;
}

/** How surely each cell of `HEAD_GRID` is hair, and how surely skin. */
export function hairRegion(aligned: AlignedFace, head: Head, beard: number): Record<"hair" | "skin", Float32Array> {
  const browY = centreOf(
    aligned.mesh,
    EYES.flatMap(({ brow }) => brow),
  )[1];
  const [chinX, chinY] = pointOf(aligned.mesh, CHIN);
  const gap = head.fromFace.distance.data;
  const onFace = blur(
    scalarField(HEAD_GRID, (_x, _y, cell) => Number(gap[cell] === 0)),
    5,
  ).data;
  const outside = (x: number, y: number): number => Math.max(0, -insetIn(FRAME_RECT, x, y));
  const [near, wide] = [blur(head.hairGuess, 4).data, blur(head.hairGuess, 14).data];
  const person = blur(aligned.person, 2).data;

  // Hair, skin, clothes, background: how likely each is by place alone, and where each is certain enough to learn from.
  const priors = range(4).map(() => new Float32Array(gap.length));
  const examples = range(4).map(() => new Float32Array(gap.length));
  eachCell(HEAD_GRID, (x, y, cell) => {
    // Spatial prior: over the brows, trust only the generator's hair mask. Lower on the face that mask marks a beard.
    const fringe = smoothstep(0.3, 0.7, near[cell]) * smoothstep(browY + 55, browY + 30, y);
    const features = smoothstep(0.6, 0.95, onFace[cell]) * smoothstep(browY - 20, browY - 8, y) * (1 - fringe);
    const past = smoothstep(0, 70, outside(x, y));
    const aboveEars = smoothstep(browY + 30, browY - 20, y) * (1 - onFace[cell]) * smoothstep(0.02, 0.2, wide[cell]);
    const hair = ((near[cell] + wide[cell]) / 2) * (1 - 0.75 * past * (1 - aboveEars));
    // The person network loses some hair that the generator knows of, but only inside its frame.
    const body = Math.min(1, person[cell] + 0.7 * near[cell] ** 3 * smoothstep(6, 0, outside(x, y)));
    const rest = Math.max(0.02, 1 - hair);
    const skin = smoothstep(45, 5, gap[cell]);
    priors[0][cell] =
      body * (1.5 * hair * hair + 0.2 * aboveEars) * (1 - features) * (1 - 0.7 * smoothstep(chinY - 30, chinY + 20, y));
    priors[1][cell] = body * rest * skin;
    priors[2][cell] = body * rest * (1 - 0.9 * skin) * (1 - 0.8 * aboveEars) * (1 - onFace[cell]);
    priors[3][cell] = Math.max(0.01 * (1 - onFace[cell]), 1 - body);
    // Low down, the generator often takes a collar for hair, so the hair's colour is learnt from the top of the head.
    const known = outside(x, y) ? 0 : 1 - 0.92 * smoothstep(browY + 30, browY + 90, y);
    const chest =
      smoothstep(chinY + 5, chinY + 25, y) * smoothstep(50, 30, Math.abs(x - chinX)) * smoothstep(130, 90, gap[cell]);
    examples[0][cell] =
      known * smoothstep(0.75, 0.95, near[cell]) * smoothstep(0.7, 0.95, person[cell]) * (1 - onFace[cell]);
    examples[1][cell] = onFace[cell] * smoothstep(0.2, 0.02, near[cell]) * (Math.abs(y - browY - 10) > 20 ? 1 : 0.1);
    examples[2][cell] =
      person[cell] *
      Math.max(chest, smoothstep(0.15, 0.02, wide[cell]) * (1 - onFace[cell]) * smoothstep(110, 60, gap[cell]));
    examples[3][cell] = smoothstep(0.2, 0.02, person[cell]) * smoothstep(120, 70, gap[cell]);
  });

  const [colours, textures] = [colourBins(head.rgb), textureBins(aligned.rgb)];
  const likelihood = (weights: Float32Array, kind: number): Float32Array => {
    // A colour that no example has is more likely something else than hair.
    const unseen = kind ? 3e-5 : 1e-5;
    const [ofColour, ofTexture] = [colours, textures].map((bins) => binModel(bins, weights));
    return weights.map((_, cell) => (ofColour[colours[cell]] + unseen) * (ofTexture[textures[cell]] + 0.002));
  };
  const [ofHair, ...others] = examples.map(likelihood);
  const rivals = gap.map((_, cell) =>
    others.reduce((total, other, kind) => total + priors[kind + 1][cell] * other[cell], 1e-14),
  );
  // Edges between dark colours count as much as those between light ones.
  const guide = createField(
    HEAD_GRID,
    3,
    head.rgb.data.map((value) => Math.sqrt(Math.max(0, value))),
  );
  const decide = (hairPrior: Float32Array): Float32Array => {
    const likely = ofHair.map((value, cell) => (value * hairPrior[cell]) / (value * hairPrior[cell] + rivals[cell]));
    return guidedFilter(guide, likely, 4, 8e-4);
  };
  // Hair goes on from hair: a second look lets it grow into the ends that the generator left out.
  const first = decide(priors[0]);
  const around = blur(createField(HEAD_GRID, 1, first), 12).data;
  const grown = priors[0].map(
    (prior, cell) => prior + 0.4 * around[cell] ** 2 * person[cell] ** 2 * smoothstep(20, 45, gap[cell]),
  );
  // Colour cannot tell a cap from hair, but the generator is then nowhere sure, and only its own mask is trusted.
  const sure = smoothstep(
    300,
    1200,
    near.reduce((total, value) => total + Number(value > 0.9), 0),
  );
  const hair = decide(grown);
  eachCell(HEAD_GRID, (_x, y, cell) => {
    const trust = mix(smoothstep(0, 0.45, Math.max(near[cell], wide[cell])), 1, sure);
    const jaw = smoothstep(browY + 35, browY + 60, y) * smoothstep(45, 28, gap[cell] - Math.max(0, y - chinY) / 2);
    // Dye on the skin is worse than a missed strand.
    const caution = 0.15 * smoothstep(16, 2, gap[cell]) * smoothstep(0.6, 0.3, near[cell]);
    const share = hair[cell] * trust * (1 - beard * jaw) * smoothstep(0, 1e-3, grown[cell]);
    hair[cell] = smoothstep(0.17, 0.58, share - caution);
  });
  const skin = hair.map(
    (value, cell) => (1 - value) * Math.max(onFace[cell], (priors[1][cell] * others[0][cell]) / rivals[cell]),
  );
  return { hair, skin };
}
