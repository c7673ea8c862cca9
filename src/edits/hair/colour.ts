// The hair colour that θ stands for. Colours here are logits of sRGB: in those, the shadows and highlights of real
// hair differ from its mean by the same amount in every channel.
import { minBy } from "es-toolkit";
import { luma } from "../../base/field";
import { clamp, range } from "../../base/maths";
import { dot } from "../../base/vectors";
import type { Theta } from "../../confignet/parameters";

/** Added at both ends of the range, so that the noise in black and in white is not amplified. */
export const MARGIN = 0.02;

export const toLogit = (value: number): number => Math.log((value + MARGIN) / (1 + MARGIN - value));
export const fromLogit = (logit: number): number => clamp((1 + 2 * MARGIN) / (1 + Math.exp(-logit)) - MARGIN, 0, 1);

/** Flat at `floor` in the blacks, and still 1 at white. */
export const floored = (value: number, floor: number): number => Math.sqrt(value * value + floor * floor * (1 - value));

/** The shifts that turn a natural colour into any other. */
export const TINT_IDS = ["hair_dye.red", "hair_dye.green", "hair_dye.blue"];

/** Each channel's weights for 1, melanin, melanin², greyness and redness, fitted to the mean colours of real hair. */
const PIGMENTS = [
  [0.82, -3.56, -0.49, -0.15, 2.01],
  [-0.32, -1.81, -1.93, 1.64, 0.64],
  [-1.53, -0.58, -2.98, 2.88, 0.7],
];
/** The natural colours that others are tints of: ash tones, from platinum to black. */
const BASES = range(18).map((step) => naturalValues(0.05 + 0.05 * step, 0.6, 0.33));

export function naturalValues(melanin: number, greyness: number, redness: number): Theta {
  return { "hair_colour.melanin": melanin, "hair_colour.greyness": greyness, "hair_colour.redness": redness };
}

export function naturalColour(theta: Theta): number[] {
  const melanin = theta["hair_colour.melanin"];
  const terms = [1, melanin, melanin ** 2, theta["hair_colour.greyness"], theta["hair_colour.redness"]];
  return PIGMENTS.map((weights) => dot(weights, terms));
}

/** The hair's mean colour under ordinary light. */
export const hairColour = (theta: Theta): number[] =>
  naturalColour(theta).map((logit, c) => logit + theta[TINT_IDS[c]]);

/** The values that give an sRGB colour: the natural hair of its lightness, and a tint. */
export function valuesForColour(colour: number[]): Theta {
  const logits = colour.map(toLogit);
  const base = minBy(BASES, (values) => Math.abs(luma(naturalColour(values)) - luma(logits))) ?? BASES[0];
  return { ...base, ...Object.fromEntries(naturalColour(base).map((logit, c) => [TINT_IDS[c], logits[c] - logit])) };
}
