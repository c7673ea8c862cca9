// Ready-made values to pick from.
import { type Theta, factorOf, filterTheta } from "../../confignet/parameters";
import { both } from "./dials";

export interface Look {
  name: string;
  /** A swatch's colour. Looks without one are shown as thumbnails. */
  colour?: string;
  values(start: Theta): Theta;
}

const fixed = (factor: string, values: Record<string, number>) => (): Theta =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`${factor}.${name}`, value]));

function expression(name: string, ...parts: Theta[]): Look {
  const values = (start: Theta): Theta => {
    // The eyes' resting shape is part of the person, so it is eased and not zeroed.
    const rest = Object.entries(filterTheta(start, (id) => factorOf(id) === "expression")).map(([id, value]) => [
      id,
      Math.min(
        value,
        id.includes("eyeSquint") ? 0.35 : id.includes("eyeBlink") ? 0.15 : id.includes("brow") ? 0.15 : 0.02,
      ),
    ]);
    return Object.assign(Object.fromEntries(rest), ...parts) as Theta;
  };
  return { name, values };
}

const jaw = (value: number): Theta => ({ "expression.jawOpen": value });
const innerBrows = (value: number): Theta => ({ "expression.browInnerUp": value, ...both("browDown", 0) });

export const EXPRESSIONS: Look[] = [
  expression("Neutral", both("mouthPress", 0.12), { "expression.mouthShrugLower": 0.12 }),
  expression("Gentle", both("mouthSmile", 0.65), both("mouthPress", 0.2), both("eyeSquint", 0.45)),
  expression(
    "Beaming",
    both("mouthSmile", 0.95),
    both("mouthUpperUp", 0.55),
    both("mouthLowerDown", 0.2),
    both("eyeSquint", 0.55),
  ),
  expression(
    "Surprised",
    jaw(0.3),
    innerBrows(0.7),
    both("browOuterUp", 0.4),
    both("eyeWide", 0.2),
    both("eyeBlink", 0),
    both("eyeSquint", 0.05),
  ),
  expression(
    "Sad",
    innerBrows(0.75),
    both("mouthFrown", 0.3),
    { "expression.mouthShrugLower": 0.5 },
    both("eyeBlink", 0.25),
  ),
  expression("Stern", both("browDown", 0.85), both("eyeSquint", 0.65), both("mouthPress", 0.25), {
    "expression.mouthShrugLower": 0.3,
  }),
  expression("Kiss", { "expression.mouthPucker": 0.95, "expression.mouthFunnel": 0.12 }),
  expression("Serene", both("eyeBlink", 0.85), both("mouthSmile", 0.45)),
];

const hair = (name: string, colour: string, melanin: number, greyness: number, redness: number): Look => ({
  name,
  colour,
  values: fixed("hair_colour", { melanin, greyness, redness }),
});

export const HAIR_COLOURS: Look[] = [
  hair("Black", "#17140f", 0.92, 0.68, 0.38),
  hair("Dark brown", "#38251a", 0.78, 0.5, 0.4),
  hair("Brown", "#64422a", 0.63, 0.39, 0.4),
  hair("Auburn", "#7a3520", 0.62, 0.28, 0.58),
  hair("Red", "#b0552a", 0.45, 0.17, 0.55),
  hair("Dark blond", "#a07d52", 0.38, 0.4, 0.3),
  hair("Blond", "#d2b17a", 0.15, 0.45, 0.27),
  hair("Platinum", "#eadfc6", 0.05, 0.6, 0.3),
  hair("Grey", "#a3a3a1", 0.25, 0.69, 0.33),
];

const iris = (name: string, colour: string, lightness: number, blueness: number, greenness: number): Look => ({
  name,
  colour,
  values: fixed("eye_colour", { lightness, blueness, greenness }),
});

export const EYE_COLOURS: Look[] = [
  iris("Dark brown", "#2e1a10", -2.2, -0.3, -0.3),
  iris("Amber", "#8d5a1f", 0.6, -2.4, 0),
  iris("Hazel", "#6e6233", 0.8, -1.2, 1.5),
  iris("Green", "#4f7a4c", 1.4, -0.3, 3),
  iris("Grey", "#7f8c92", 2, 0.2, 0),
  iris("Blue", "#4a7db3", 1.8, 2.4, 0.3),
];

const style = (name: string, changes: Record<number, number>): Look => ({
  name,
  values: (start) => ({
    ...filterTheta(start, (id) => factorOf(id) === "hair_style"),
    ...Object.fromEntries(
      Object.entries(changes).map(([number, by]) => [
        `hair_style.style${number}`,
        start[`hair_style.style${number}`] + by,
      ]),
    ),
  }),
});

export const HAIR_STYLES: Look[] = [
  style("Cropped", { 1: 2.5 }),
  style("Shorter", { 1: 1.2 }),
  style("Longer", { 1: -1.6 }),
  style("Fringe", { 3: 2.5 }),
  style("Long fringe", { 1: -1.4, 3: 2.5 }),
  style("Swept back", { 3: -2 }),
  style("Fuller", { 2: 2.5 }),
  style("Sleeker", { 2: -2.5 }),
];

const beard = (name: string, amount: number, moustache: number, cheeks: number, stubble: number): Look => ({
  name,
  values: fixed("beard_style", { amount, moustache, cheeks, stubble }),
});

export const BEARDS: Look[] = [
  beard("Shaved", -1, 0, 0, 0),
  beard("Stubble", 2.2, 0, 0, 0.8),
  beard("Moustache", 3, 3, -1, 1.5),
  beard("Full", 4.3, 0.8, 1, 1),
];

const brows = (name: string, density: number, taper: number): Look => ({
  name,
  values: fixed("eyebrow_style", { density, taper }),
});

export const BROWS: Look[] = [
  brows("Fine", -1.6, 0),
  brows("Natural", 0.3, 0),
  brows("Tapered", 1, 2.5),
  brows("Bold", 2.6, -0.5),
];

/** What can be copied from another face. */
export const PARTS: Record<string, RegExp> = {
  Pose: /^pose\./,
  Eyes: /^(expression\.(eye|brow)|eye_rotation\.)/,
  Mouth: /^expression\.(mouth|jaw)/,
  "Hair colour": /^hair_colour\./,
  Light: /^illumination\./,
};
