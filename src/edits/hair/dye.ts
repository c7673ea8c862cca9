// Works out a `DYE` field: how to take the hair that is there to hair of another colour. Colours here are logs.
import { type Field, createField, eachCell, luma } from "../../base/field";
import { clamp, mix, range, smoothstep } from "../../base/maths";
import { toLog } from "./colour";
import { DYE } from "./layer";
import type { HairMatte } from "./matte";
import type { Recipe } from "./recipe";

/** A change of this size aims at the colour itself. A smaller one starts from the hair's own, so no slider jumps. */
const FULL_CHANGE = 0.5;
/** Whatever the hair's own lightness, it moves the way that was asked, by at least this share. */
const LEAST_SHARE = 0.3;
/** How far the strands of fair hair differ from their neighbours. Drawn ones make up what the photo lacks. */
const ROUGHNESS = 0.11;
/** The deviation of real hair's broad lightness, when dark and when fair. */
const DEPTH = { dark: 0.32, fair: 0.22 };
/** The log gains of roots and of highlights, at their controls' ends. */
const [ROOT_DEPTH, HIGHLIGHT_LIFT] = [1.1, 0.4];
/** How much of each strand's own tint a dye covers. */
const FADE = 0.85;
/** Fair hair's brows and beard are this much darker than it is. */
const FACIAL_SHADE = 0.35;
/** How far below the eyes the brows' cells may reach, in the frame's units. */
const BROW_MARGIN = 8;
const MASK_COLOUR = [0.1, 0.75, 0.4];

const convictionOf = (change: number[]): number => smoothstep(0, FULL_CHANGE, Math.hypot(...change));

function meanOf(values: (cell: number) => number, weights: Float32Array): number {
  let [total, weight] = [0, 1e-6];
  for (let cell = 0; cell < weights.length; cell++) {
    total += weights[cell] * values(cell);
    weight += weights[cell];
  }
  return total / weight;
}

/** The mean colour that the hair ends up with, and how fully its look is replaced. */
function aimFor(mean: number[], { from, to }: Recipe) {
  const change = to.map((value, c) => value - from[c]);
  const conviction = convictionOf(change);
  const [asked, needed] = [luma(change), luma(to) - luma(mean)];
  const bounded = (asked > 0 ? Math.max : Math.min)(needed, LEAST_SHARE * asked);
  const lightening = mix(asked, bounded, smoothstep(0, FULL_CHANGE, Math.abs(asked)));
  const target = to.map(
    (value, c) => luma(mean) + lightening + mix(mean[c] - luma(mean) + change[c] - asked, value - luma(to), conviction),
  );
  return { target, lightening, conviction };
}

export function measureDye(hair: HairMatte, recipe: Recipe): Field {
  const own = hair.local.data.map(toLog);
  const mean = range(3).map((c) => meanOf((cell) => own[3 * cell + c], hair.amount));
  const depth = Math.sqrt(meanOf((cell) => (luma(own, 3 * cell) - luma(mean)) ** 2, hair.amount));
  const { target, lightening, conviction } = aimFor(mean, recipe);
  const fairness = luma(target) - recipe.exposure;
  const fair = smoothstep(-1.4, -0.5, fairness);
  // Platinum has no room to be lighter still.
  const headroom = smoothstep(-0.12, -0.42, fairness);
  const lifted = conviction * smoothstep(0.3, 1, lightening);

  // Fair hair scatters light into its own shadows, where it arrives more coloured. Dark hair shines.
  const slopes = target.map((value) => 1 - clamp(fair * (value - luma(target)), -0.4, 0.4));
  const contrast =
    clamp(Math.exp(-0.4 * lightening), 0.4, 2.2) ** 0.5 *
    clamp(mix(DEPTH.dark, DEPTH.fair, fair) / (depth + 0.02), 0.3, 2) ** 0.5;
  const roughness = ROUGHNESS * Math.exp(-0.5 * (fairness + 0.5));
  // Past this, what is brought out of dark hair is noise.
  const mostDetail = 2 * Math.exp(0.5 * Math.max(0, -lightening));

  const field = createField(hair.local, DYE.channels);
  const { data } = field;
  const { strength } = recipe;
  const replaced = strength * conviction;
  for (let cell = 0; cell < hair.amount.length; cell++) {
    const at = cell * DYE.channels;
    const lightness = luma(own, 3 * cell) - luma(mean);
    // What is light at the hair's edges is what lies behind it, and lightening that would draw a halo.
    const edge = Math.max(hair.thin[cell], hair.outline[cell]);
    const shine = smoothstep(0, 0.8, lightening) * (1.5 + 6 * edge);
    let shade = contrast * lightness;
    if (shade > 0) shade /= 1 + (0.5 + shine * edge) * shade;
    // Dark hair does not show the shadows that fair hair would: at the roots, and where light is kept from it. The rest
    // is lightened to keep the mean.
    shade -= lifted * (0.2 * hair.thin[cell] + 0.25 * hair.roots[cell] + 1.8 * hair.hidden[cell] - 0.15 * headroom);
    const roots = recipe.roots * hair.roots[cell];
    const highlights = recipe.highlights * (1 - roots) * HIGHLIGHT_LIFT * mix(1.4, 0.7, fair);
    for (let c = 0; c < 3; c++) {
      const offset = own[3 * cell + c] - mean[c];
      const wanted = target[c] + mix(offset, slopes[c] * shade + 0.15 * (offset - lightness), conviction);
      // Roots lose the dye's colour as they darken.
      const root = Math.max(
        toLog(0.02),
        Math.min(luma(mean), luma(target) - 0.4, Math.max(luma(mean), luma(target) - ROOT_DEPTH)),
      );
      const rooted = mix(wanted, root + mean[c] - luma(mean) + shade, roots);
      data[at + DYE.shift + c] = strength * (rooted - own[3 * cell + c]);
      data[at + DYE.slopes + c] = mix(1, slopes[c], replaced);
    }
    const detail = clamp(roughness / (hair.roughness[cell] + 0.005), 0.3, mostDetail) ** 0.7;
    const missing = Math.sqrt(Math.max(0, ROUGHNESS ** 2 - (0.9 * detail * hair.roughness[cell]) ** 2));
    data[at + DYE.detail] = mix(1, detail, replaced);
    data[at + DYE.shine] = 2 * shine * replaced;
    data[at + DYE.strands] = strength * (lifted * missing + 0.1 * (roots + highlights));
    data[at + DYE.locks] = strength * (highlights + 0.06 * lifted);
    data[at + DYE.fade] = FADE * replaced;
  }
  if (hair.facial) dyeFacialHair(field, hair, hair.facial, recipe);
  return field;
}

/** Writes a cell that takes the hair's mean colour by `shift`, keeps its strands, and mixes that in by `share`. */
function mixInPlainDye({ data }: Field, cell: number, shift: number[], fade: number, share: number): void {
  const plain = new Float32Array(DYE.channels).fill(1, DYE.slopes, DYE.slopes + 3);
  plain.set(shift, DYE.shift);
  [plain[DYE.detail], plain[DYE.fade]] = [1, fade];
  plain.forEach((value, k) => (data[cell * DYE.channels + k] = mix(data[cell * DYE.channels + k], value, share)));
}

function dyeFacialHair(field: Field, { local, eyeY }: HairMatte, shares: Float32Array, recipe: Recipe): void {
  const { start, to, strength, brows, beard } = recipe;
  const conviction = convictionOf(to.map((value, c) => value - start[c]));
  const shade = FACIAL_SHADE * smoothstep(toLog(0.1), toLog(0.5), luma(to));
  eachCell(field, (_x, y, cell) => {
    if (!shares[cell]) return;
    const amount = strength * conviction * (y < eyeY + BROW_MARGIN ? brows : beard);
    const shift = to.map((value, c) => amount * (value - shade - toLog(local.data[3 * cell + c])));
    mixInPlainDye(field, cell, shift, FADE * amount, shares[cell]);
  });
}

/** A dye that shows the mask itself, whatever the scene. */
export function maskTint({ local }: HairMatte): Field {
  const field = createField(local, DYE.channels);
  eachCell(field, (_x, _y, cell) => {
    const shift = MASK_COLOUR.map((value, c) => toLog(value) - toLog(local.data[3 * cell + c]));
    mixInPlainDye(field, cell, shift, 1, 1);
  });
  return field;
}
