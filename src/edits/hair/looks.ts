import { type Look, fixedValues } from "../module";

const hair = (name: string, colour: string, melanin: number, greyness: number, redness: number): Look => ({
  name,
  colour,
  values: fixedValues("hair_colour", { melanin, greyness, redness }),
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
