import { type Look, fixedValues } from "../module";

const iris = (name: string, colour: string, lightness: number, blueness: number, greenness: number): Look => ({
  name,
  colour,
  values: fixedValues("eye_colour", { lightness, blueness, greenness }),
});

export const EYE_COLOURS: Look[] = [
  iris("Dark brown", "#2e1a10", -2.2, -0.3, -0.3),
  iris("Amber", "#8d5a1f", 0.6, -2.4, 0),
  iris("Hazel", "#6e6233", 0.8, -1.2, 1.5),
  iris("Green", "#4f7a4c", 1.4, -0.3, 3),
  iris("Grey", "#7f8c92", 2, 0.2, 0),
  iris("Blue", "#4a7db3", 1.8, 2.4, 0.3),
];

const brows = (name: string, density: number, taper: number): Look => ({
  name,
  values: fixedValues("eyebrow_style", { density, taper }),
});

export const BROWS: Look[] = [
  brows("Fine", -1.6, 0),
  brows("Natural", 0.3, 0),
  brows("Tapered", 1, 2.5),
  brows("Bold", 2.6, -0.5),
];
