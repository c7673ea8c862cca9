// Works out a `DYE` field: how to take the hair that is there to hair of another colour. Colours here are logits.
import { type Field, createField, luma } from "../../base/field";
import { clamp, mix, range, smoothstep } from "../../base/maths";
import { MARGIN, floored, fromLogit, toLogit } from "./colour";
import { DYE, type HairLayer, TEXTURE } from "./layer";
import type { HairMatte } from "./matte";
import type { Recipe } from "./recipe";
import type { HairShading } from "./shading";

/** A change of this size aims at the colour itself. A smaller one starts from the hair's own, so no slider jumps. */
const FULL_CHANGE = 0.8;
/** Whatever the hair's own lightness, it moves the way that was asked, by at least this share. */
const LEAST_SHARE = 0.15;
/** Hair is lightened by this share of what it needs: what looks black is partly hair in poor light. */
const LIFT = 0.88;
/** The deviations of real hair's lightness: over the head, among its locks, and among single hairs. */
const REAL = { depth: 0.57, roughness: 0.3, sharpness: 0.18 };
/** The most that the photo's own contrast is scaled by, either way. Past this, what is brought out is noise. */
const MOST_CONTRAST = 2;
/** What is darker than this many deviations of the picture's noise shows no strands to lighten. */
const BLACKS = { noises: 6, least: 0.07, most: 0.2 };
/**
 * Shadows that dark hair does not show and fair hair would, as shares of the lightening: where it thins out, at its
 * edges and roots, and behind the jaw. All is lightened by their `mean`.
 */
const SHADOW = { sparse: 0.1, edge: 0.25, roots: 0.25, hidden: 1.1, mean: 0.14 };
/** A highlight is the lamp's reflection, so it stands out less from lightened hair. */
const HIGHLIGHT_LIMIT = 0.25;
/** How much darker roots are, at their control's end. */
const ROOT_DEPTH = 2;
/** How much of each strand's own tint a dye covers. */
const FADE = 0.8;
/** How strongly strands and locks are drawn: at a lightened edge, in roots and highlights, and where locks are lacking. */
const DRAWN = { edge: 0.12, roots: 0.2, locks: 0.6, fray: 0.5 };
/** Brows and beards take these shares of the lightening and the tint. They stay darker than the skin, or they would vanish. */
const FACIAL = { lift: 0.5, tint: 0.8, belowSkin: 1 };
const MASK_COLOUR = [-2, 1, -0.4];

const convictionOf = (change: number[]): number => smoothstep(0, FULL_CHANGE, Math.hypot(...change));

function meanOf(values: (cell: number) => number, weights: Float32Array): number {
  let [total, weight] = [0, 1e-9];
  for (let cell = 0; cell < weights.length; cell++) {
    total += weights[cell] * values(cell);
    weight += weights[cell];
  }
  return total / weight;
}

/** The mean colour that the hair ends up with, and how fully its look is replaced. */
function aimFor(mean: number[], { from, to, tint }: Recipe) {
  const change = to.map((value, c) => value - from[c]);
  const conviction = convictionOf(change);
  const [asked, gap] = [luma(change), luma(to) - luma(mean)];
  const needed = Math.min(gap, LIFT * gap);
  const bounded = (asked > 0 ? Math.max : Math.min)(needed, LEAST_SHARE * asked);
  // A tint stands for a colour that was picked, lightness and all. Greyness and redness leave the lightness alone.
  const lightening = mix(mix(asked, needed, convictionOf(tint)), bounded, convictionOf([asked]));
  const target = to.map(
    (value, c) => luma(mean) + lightening + mix(mean[c] - luma(mean) + change[c] - asked, value - luma(to), conviction),
  );
  return { target, lightening, conviction };
}

/** The gain that takes a deviation most of the way to real hair's. */
const gainTowards = (real: number, measured: number): number =>
  clamp((real / (measured + 0.01)) ** 0.75, 1 / MOST_CONTRAST, MOST_CONTRAST);

/** The deviation that, with an independent one of `part`, makes `whole`. */
const shortfall = (whole: number, part: number): number => Math.sqrt(Math.max(0, whole ** 2 - part ** 2));

const meanColour = ({ colours }: HairShading, weights: Float32Array): number[] =>
  range(3).map((c) => meanOf((cell) => colours.data[3 * cell + c], weights));

export function measureDye(hair: HairShading, recipe: Recipe): Field {
  const own = hair.colours.data;
  const mean = meanColour(hair, hair.amount);
  const depth = Math.sqrt(meanOf((cell) => (luma(own, 3 * cell) - luma(mean)) ** 2, hair.amount));
  const contrast = gainTowards(REAL.depth, depth);
  const { target, lightening, conviction } = aimFor(mean, recipe);
  const lift = Math.max(0, lightening);
  const bleached = conviction * smoothstep(0.3, 2, lightening);
  const changed = conviction * smoothstep(0.3, 1.5, Math.abs(lightening));
  const raised = conviction * smoothstep(0, 1, Math.max(...target.map((value, c) => value - mean[c])));
  const floor = raised * clamp(BLACKS.noises * hair.noise, BLACKS.least, BLACKS.most);
  // Roots have the hair's natural tint, warmed by the bleach, and its lightness where that is dark enough.
  const rootLightness = clamp(luma(mean), luma(target) - ROOT_DEPTH, luma(target) - ROOT_DEPTH / 2);
  const warmed = recipe.start.map((value, c) => value + recipe.highlight[c]);
  const root = warmed.map((value) => value - luma(warmed) + rootLightness);

  const field = createField(hair.colours, DYE.channels);
  const { data } = field;
  const { strength } = recipe;
  const replaced = strength * conviction;
  for (let cell = 0, at = 0; cell < hair.amount.length; cell++, at += DYE.channels) {
    const lightness = luma(own, 3 * cell) - luma(mean);
    const edge = hair.edge[cell];
    // What is light at the hair's edges is partly what lies behind it, and lightening that would draw a halo.
    const limit = HIGHLIGHT_LIMIT * bleached + (conviction + bleached) * edge;
    // No dye lifts the shadows.
    let shade =
      lightness > 0 ? (contrast * lightness) / (1 + limit * contrast * lightness) : Math.max(1, contrast) * lightness;
    shade -=
      lift * (SHADOW.edge * edge + SHADOW.roots * hair.roots[cell] + SHADOW.hidden * hair.hidden[cell] - SHADOW.mean);
    const roots = recipe.roots * hair.roots[cell];
    const highlights = recipe.highlights * (1 - roots);

    // Drawn texture makes up what the photo's, above its noise, lacks of real hair's.
    const level = fromLogit(luma(own, 3 * cell)) + MARGIN;
    const kept = level ** 2 / (level ** 2 + floor ** 2);
    const detail = gainTowards(REAL.roughness, kept * hair.roughness[cell]);
    const strands =
      changed * shortfall(REAL.sharpness, detail * kept * shortfall(hair.sharpness[cell], hair.noise / level));
    const locks = DRAWN.locks * bleached * shortfall(REAL.roughness, detail * kept * hair.roughness[cell]);
    for (let c = 0; c < 3; c++) {
      const offset = own[3 * cell + c] - mean[c];
      const dyed = target[c] + mix(offset, shade + (1 - FADE) * (offset - lightness), conviction);
      data[at + DYE.from + c] = toLogit(floored(fromLogit(own[3 * cell + c]), strength * floor));
      data[at + DYE.to + c] = mix(own[3 * cell + c], mix(dyed, root[c] + lightness / 2, roots), strength);
      data[at + DYE.locks + c] = strength * (locks + highlights * recipe.highlight[c]);
    }
    data[at + DYE.sparse] = replaced * SHADOW.sparse * lift * (1 - roots);
    data[at + DYE.detail] = mix(1, detail, replaced);
    data[at + DYE.limit] = strength * limit;
    data[at + DYE.strands] = strength * (strands + DRAWN.edge * bleached * edge + DRAWN.roots * (roots + highlights));
    data[at + DYE.fade] = FADE * replaced;
    data[at + DYE.fray] = strength * changed * DRAWN.fray;
    data[at + DYE.floor] = strength * floor;
  }
  for (const part of ["brows", "beard"] as const) dyeFacialHair(field, hair, hair[part], recipe, recipe[part]);
  return field;
}

/** Mixes in, by `share`, a dye that only shifts a cell's colour and fades its strands' tints. */
function mixInPlainDye(
  { data }: Field,
  colours: Field,
  cell: number,
  shift: number[],
  fade: number,
  share: number,
): void {
  const plain = new Float32Array(DYE.channels);
  for (let c = 0; c < 3; c++) {
    plain[DYE.from + c] = colours.data[3 * cell + c];
    plain[DYE.to + c] = colours.data[3 * cell + c] + shift[c];
  }
  [plain[DYE.detail], plain[DYE.fade]] = [1, fade];
  plain.forEach((value, k) => (data[cell * DYE.channels + k] = mix(data[cell * DYE.channels + k], value, share)));
}

/** One shift for all of it, which keeps the face's shadows. */
function dyeFacialHair(field: Field, hair: HairShading, shares: Float32Array, recipe: Recipe, follows: number): void {
  const { start, to, strength } = recipe;
  const amount = follows * strength * convictionOf(to.map((value, c) => value - start[c]));
  const mean = meanColour(hair, shares);
  const gap = luma(to) - luma(mean);
  shares.forEach((share, cell) => {
    if (!share) return;
    const room = Math.max(0, hair.behind[cell] - FACIAL.belowSkin - luma(hair.colours.data, 3 * cell));
    const lightening = Math.min(gap, FACIAL.lift * gap, room);
    const shift = to.map((value, c) => amount * (lightening + FACIAL.tint * (value - mean[c] - gap)));
    mixInPlainDye(field, hair.colours, cell, shift, FADE * amount, share);
  });
}

/** A layer that shows the mask itself, whatever the dye. */
export function maskLayer({ colours, amount, field }: HairMatte): HairLayer {
  const dye = createField(colours, DYE.channels);
  amount.forEach((_, cell) =>
    mixInPlainDye(
      dye,
      colours,
      cell,
      MASK_COLOUR.map((value, c) => value - colours.data[3 * cell + c]),
      1,
      1,
    ),
  );
  return { matte: field, texture: createField(dye, TEXTURE.channels), dye };
}
