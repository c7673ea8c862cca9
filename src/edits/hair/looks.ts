import type { Look } from "../module";
import { TINT_IDS, naturalValues, valuesForColour } from "./colour";

const NO_TINT = Object.fromEntries(TINT_IDS.map((id) => [id, 0]));

const natural = (name: string, colour: string, melanin: number, greyness: number, redness: number): Look => ({
  name,
  colour,
  values: () => ({ ...naturalValues(melanin, greyness, redness), ...NO_TINT }),
});

function fashion(name: string, ...bytes: number[]): Look {
  const values = valuesForColour(bytes.map((byte) => byte / 255));
  return { name, colour: `rgb(${bytes.join(" ")})`, values: () => values };
}

export const HAIR_COLOURS: Look[] = [
  natural("Black", "#17140f", 0.92, 0.68, 0.38),
  natural("Dark brown", "#38251a", 0.78, 0.5, 0.4),
  natural("Brown", "#64422a", 0.63, 0.39, 0.4),
  natural("Auburn", "#7a3520", 0.62, 0.28, 0.58),
  natural("Red", "#b0552a", 0.45, 0.17, 0.55),
  natural("Dark blond", "#a07d52", 0.38, 0.4, 0.3),
  natural("Blond", "#d2b17a", 0.15, 0.45, 0.27),
  natural("Platinum", "#eadfc6", 0.05, 0.6, 0.3),
  natural("Grey", "#a3a3a1", 0.25, 0.69, 0.33),
  fashion("Rose pink", 188, 122, 134),
  fashion("Magenta", 128, 34, 84),
  fashion("Burgundy", 82, 22, 34),
  fashion("Violet", 76, 44, 108),
  fashion("Lavender", 146, 130, 168),
  fashion("Cobalt", 34, 60, 116),
  fashion("Turquoise", 36, 102, 112),
  fashion("Emerald", 30, 84, 58),
];
