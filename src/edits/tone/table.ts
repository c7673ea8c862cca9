import { type Theta, isEmpty, ofFactors } from "../../confignet/parameters";
import type { Pixels } from "../../image/pixels";

const toLinear = (value: number): number => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const toEncoded = (value: number): number => (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);

/** Stops that each channel gains for a unit of warmth. They leave a grey's lightness about as it was. */
const WARMTH = [0.34, -0.06, -0.5];

/** Exposure, in stops, and warmth as one table of 256 levels for each of red, green and blue. */
export function toneTable({ "picture.exposure": exposure = 0, "picture.warmth": warmth = 0 }: Theta): Uint32Array {
  return Uint32Array.from({ length: 3 * 256 }, (_, i) => {
    const gain = 2 ** (exposure + warmth * WARMTH[i >> 8]);
    const light = toLinear((i & 255) / 255);
    // Brightening keeps white where it is, so highlights roll off and do not clip.
    return Math.round(255 * toEncoded((light * gain) / (1 + Math.max(0, gain - 1) * light)));
  });
}

export function applyTone({ data }: Pixels, picture: Theta): void {
  if (isEmpty(ofFactors(picture, "picture"))) return;
  const table = toneTable(picture);
  for (let at = 0; at < data.length; at += 4) for (let c = 0; c < 3; c++) data[at + c] = table[256 * c + data[at + c]];
}
