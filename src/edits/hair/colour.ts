// The hair colour that θ stands for. Colours here are logs of sRGB plus `PEDESTAL`, so that a gain is a sum.
import { minBy } from "es-toolkit";
import { luma } from "../../base/field";
import { clamp, range } from "../../base/maths";
import { dot } from "../../base/vectors";
import type { Theta } from "../../confignet/parameters";
import { PEDESTAL } from "../layers";

/** The log gains that turn a natural colour into any other. */
export const TINT_IDS = ["hair_dye.red", "hair_dye.green", "hair_dye.blue"];

/** Each channel's weights for 1, melanin, melanin², greyness and redness, fitted to the mean colours of real hair. */
const PIGMENTS = [
  [-0.16, -0.59, -1.29, -0.25, 0.32],
  [-0.43, -0.48, -1.4, 0.48, -0.54],
  [-1.18, -0.33, -1.53, 1.36, -0.24],
];
/** The natural colours that others are tints of: ash tones, from platinum to black. */
const BASES = range(18).map((step) => naturalValues(0.05 + 0.05 * step, 0.6, 0.33));

export const toLog = (value: number): number => Math.log(Math.max(0, value) + PEDESTAL);
export const fromLog = (log: number): number => clamp(Math.exp(log) - PEDESTAL, 0, 1);

export function naturalValues(melanin: number, greyness: number, redness: number): Theta {
  return { "hair_colour.melanin": melanin, "hair_colour.greyness": greyness, "hair_colour.redness": redness };
}

export function naturalColour(theta: Theta): number[] {
  const melanin = theta["hair_colour.melanin"];
  const terms = [1, melanin, melanin ** 2, theta["hair_colour.greyness"], theta["hair_colour.redness"]];
  return PIGMENTS.map((weights) => dot(weights, terms));
}

/** The hair's mean colour under ordinary light. */
export const hairColour = (theta: Theta): number[] => naturalColour(theta).map((log, c) => log + theta[TINT_IDS[c]]);

/** The values that give an sRGB colour: the natural hair of its lightness, and a tint. */
export function valuesForColour(colour: number[]): Theta {
  const logs = colour.map(toLog);
  const base = minBy(BASES, (values) => Math.abs(luma(naturalColour(values)) - luma(logs))) ?? BASES[0];
  return { ...base, ...Object.fromEntries(naturalColour(base).map((log, c) => [TINT_IDS[c], logs[c] - log])) };
}
