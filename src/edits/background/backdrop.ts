// What takes the background's place.
import { type Field, createField, gridOver, rectOf, resample } from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import type { Similarity } from "../../base/geometry";
import { mean, range, smoothstep } from "../../base/maths";
import { memoize } from "../../base/memo";
import { type Theta, isEmpty, ofFactors } from "../../confignet/parameters";
import type { Pixels } from "../../image/pixels";
import { type Matte, extractBackground } from "./matte";

export const BACKDROP_COLOUR = ["red", "green", "blue"].map((name) => `backdrop.${name}`);

/** Applied in this order. Shares run from 0 to 1. */
export interface BackdropStyle {
  blur: number;
  plain: number;
  colour: number[];
  /** Log gains of red, green and blue. */
  gain: number[];
  transparency: number;
}

export interface Backdrop extends BackdropStyle {
  /** The picture's old background, with its share of each pixel as opacity. */
  background: Pixels;
  /** The background out of focus, in the photo's pixels. `blur` is then how much of it shows. */
  blurred?: Field;
}

/** The log gains of red, green and blue for a unit of each of the generator's parameters. */
const GAINS = {
  "background.lightness": [0.3, 0.3, 0.3],
  "background.warmth": [0.06, -0.015, -0.09],
  "background.greenness": [-0.04, 0.025, -0.04],
};
/** The strongest blur's deviation, as a share of the picture's longer side. */
const WIDEST_BLUR = 0.02;
/** Blurring a power of the colour keeps lights bright, as a lens does. */
const LENS_POWER = 3;

interface EditedFace {
  start: Theta;
  changed: Theta;
}

/** Undefined if the background stays as it is. Each face has the generator's parameters, so those take their mean. */
export function backdropStyle(picture: Theta, faces: EditedFace[]): BackdropStyle | undefined {
  const shifts = Object.entries(GAINS).flatMap(([id, gain]) => {
    const moves = faces.flatMap(({ start, changed }) => (id in changed ? [changed[id] - start[id]] : []));
    return moves.length ? [gain.map((each) => each * mean(moves))] : [];
  });
  if (!shifts.length && isEmpty(ofFactors(picture, "backdrop"))) return undefined;
  return {
    blur: picture["backdrop.blur"] ?? 0,
    plain: picture["backdrop.plain"] ?? 0,
    colour: BACKDROP_COLOUR.map((id) => picture[id] ?? 1),
    gain: range(3).map((c) => shifts.reduce((total, shift) => total + shift[c], 0)),
    transparency: picture["backdrop.transparency"] ?? 0,
  };
}

/** Only the background's own light spreads: the people's would be a halo around them. */
function defocus({ rgb, clear }: Matte, sigma: number): Field {
  const lights = createField(rgb, 4);
  clear.forEach((weight, cell) => {
    for (let c = 0; c < 3; c++) lights.data[4 * cell + c] = weight * rgb.data[3 * cell + c] ** LENS_POWER;
    lights.data[4 * cell + 3] = weight;
  });
  const spread = resample(blur(lights, sigma, 3), gridOver(rectOf(rgb), Math.max(rgb.step, sigma / 4)));
  const colours = createField(spread, 3);
  const weights = new Float32Array(spread.columns * spread.rows).map((_, cell) =>
    Math.max(0, spread.data[4 * cell + 3]),
  );
  weights.forEach((weight, cell) => {
    for (let c = 0; c < 3; c++)
      colours.data[3 * cell + c] = (Math.max(0, spread.data[4 * cell + c]) / (weight + 1e-6)) ** (1 / LENS_POWER);
  });
  // Behind the people, where a turned head may uncover it, the background is carried in from around them.
  return weightedBlur(colours, weights, 0);
}

/** Keeps the last background and blur, so that a drag works out only what it changes. */
export function createBackdrops(): (
  matte: Matte,
  style: BackdropStyle,
  pixels: Pixels,
  fromPhoto: Similarity,
) => Backdrop {
  const [backgroundOf, blurredOf] = [memoize(extractBackground), memoize(defocus)];
  return (matte, style, pixels, fromPhoto) => {
    const { step, columns, rows } = matte.rgb;
    const cells = style.blur * WIDEST_BLUR * Math.max(columns, rows);
    return {
      ...style,
      background: backgroundOf(matte, pixels, fromPhoto),
      blurred: cells ? blurredOf(matte, cells * step) : undefined,
      // The least blur that the cells can hold fades in.
      blur: smoothstep(0, 1.2, cells),
    };
  };
}
