// How a photo renders colour: its exposure, white balance and saturation. Colour that an edit invents passes through
// these, so that grey stays grey, sepia stays sepia and dim stays dim.
import { type Field, luma, scalarField } from "../../base/field";
import { clamp, mix, range, smoothstep, sum } from "../../base/maths";
import { CLASSES, classMask } from "../../vision/parsing";

export interface SceneColour {
  /** What a white surface on this face would be, from 0 to 1. */
  white: number;
  /** What a black one would be, as a share of white. It is above 0 in a hazy or faded photo. */
  black: number;
  /** The colour of a neutral surface, for each unit of its luma. */
  tint: number[];
  /** 0 for a monochrome picture, and 1 for one in ordinary colour. */
  saturation: number;
}

export const NEUTRAL_SCENE: SceneColour = { white: 1, black: 0, tint: [1, 1, 1], saturation: 1 };

/** The share of places that are darker than the scene's peak, and the peaks of a dim photo and of a normal one. */
const PEAK = { quantile: 0.998, least: 0.05, dim: 0.55, normal: 0.92 };
/** The share of places that are darker than the scene's black, and the most that it is taken to be. */
const BLACK = { quantile: 0.0005, most: 0.04 };
/** How far colours stray from one tint for each lightness, in levels of 1: in a monochrome photo, and in a colour one. */
const COLOUR_SPREAD = { monochrome: 0.008, ordinary: 0.024 };
const LIGHTNESS_BINS = 48;
/** In cells. A class with fewer counts for less. */
const LEAST_AREA = 50;
/**
 * The mean skin of 1,620 portraits. Skins differ too, so only the `cast` power of a face's difference is put down to
 * the light. The pedestal keeps dark skin, whose channels differ by larger ratios, from reading as warm light.
 */
const SKIN = { colour: [0.73, 0.54, 0.44], cast: 0.25, pedestal: 0.2 };

/** A weight for each cell, such that eyes and lips count as much as a wide plain background. */
function classWeights(classes: Field): Float32Array {
  const weights = new Float32Array(classes.columns * classes.rows);
  for (const name of CLASSES) {
    const { data } = classMask(classes, name);
    const area = data.reduce((total, value) => total + value, LEAST_AREA);
    for (let cell = 0; cell < data.length; cell++) weights[cell] += data[cell] / area;
  }
  return weights;
}

/** The root mean square of the colour that lightness alone does not explain. Toning a picture adds none. */
function colourSpread({ data }: Field, weights: Float32Array): number {
  const bins = range(LIGHTNESS_BINS).map(() => ({ weight: 1e-9, red: 0, blue: 0, squares: 0 }));
  weights.forEach((weight, cell) => {
    const grey = luma(data, 3 * cell);
    const [red, blue] = [data[3 * cell] - grey, data[3 * cell + 2] - grey];
    const bin = bins[clamp(Math.floor(grey * LIGHTNESS_BINS), 0, LIGHTNESS_BINS - 1)];
    bin.weight += weight;
    bin.red += weight * red;
    bin.blue += weight * blue;
    bin.squares += weight * (red * red + blue * blue);
  });
  const unexplained = sum(bins.map(({ weight, red, blue, squares }) => squares - (red * red + blue * blue) / weight));
  return Math.sqrt(Math.max(0, unexplained) / sum(bins.map(({ weight }) => weight)));
}

/** A colour for each unit of its luma. */
const tintOf = (colour: number[]): number[] => colour.map((value) => value / luma(colour));

/** `rgb` and `classes` lie on one grid. */
export function measureScene(rgb: Field, classes: Field): SceneColour {
  const { data } = rgb;
  const peaks = scalarField(rgb, (_x, _y, cell) =>
    Math.max(data[3 * cell], data[3 * cell + 1], data[3 * cell + 2]),
  ).data.sort();
  const peak = Math.max(PEAK.least, peaks[Math.floor(PEAK.quantile * peaks.length)]);
  const saturation = smoothstep(
    COLOUR_SPREAD.monochrome,
    COLOUR_SPREAD.ordinary,
    colourSpread(rgb, classWeights(classes)) / peak,
  );
  const weights = classMask(classes, "skin").data;
  const area = weights.reduce((total, weight) => total + weight, 1);
  const skin = range(3).map(
    (c) => weights.reduce((total, weight, cell) => total + weight * data[3 * cell + c], 0.5) / area,
  );
  const cast = tintOf(
    skin.map((value, c) => ((value / peak + SKIN.pedestal) / (SKIN.colour[c] + SKIN.pedestal)) ** SKIN.cast),
  );
  // In a monochrome picture the skin has the tint of all else.
  const tint = tintOf(skin).map((share, c) => mix(share, cast[c], saturation));
  // Nothing that is invented in a dim photo is brighter than its peak.
  const white = mix(peak / Math.max(...tint), 1, smoothstep(PEAK.dim, PEAK.normal, peak));
  const black = Math.min(BLACK.most, peaks[Math.floor(BLACK.quantile * peaks.length)] / white);
  return { white, black, saturation, tint };
}

/** A colour in 0..1, as it would look under ordinary light, as this photo would show it. */
export function inScene({ white, black, tint, saturation }: SceneColour, colour: ArrayLike<number>): number[] {
  const grey = luma(colour);
  return tint.map((share, c) => white * share * mix(black, 1, mix(grey, colour[c], saturation)));
}
