// Paints a hair layer on the CPU. dye.wgsl is its twin on the GPU.
import { covers, luma, sample } from "../../base/field";
import { guidedValue } from "../../base/filters";
import { clamp } from "../../base/maths";
import { MARGIN, floored, fromLogit, toLogit } from "../../edits/hair/colour";
import { DYE, HAIR, type HairLayer, TEXTURE } from "../../edits/hair/layer";

/** A fitted matte is never quite 0 or 1. */
const [MATTE_GAIN, MATTE_FLOOR] = [1.1, 0.06];
/** Strands are drawn this strongly where the photo is black. */
const BLACK_STRANDS = 0.3;
/** What dye.wgsl shares with this file. */
export const DYE_CONSTANTS = { MATTE_GAIN, MATTE_FLOOR, BLACK_STRANDS, LOGIT_MARGIN: MARGIN };

const [cell, drawn, recipe] = [HAIR, TEXTURE, DYE].map(({ channels }) => new Float32Array(channels));
const [strand, offsets] = [new Float64Array(3), new Float64Array(3)];

/** Dyes only the hair's share of a pixel: dyeing the background behind a wisp is what makes halos. */
function dyeColour(colour: Float64Array, { texture, dye }: HairLayer, x: number, y: number): void {
  const matte = clamp(MATTE_GAIN * guidedValue(cell, HAIR.matte, colour, 0) - MATTE_FLOOR, 0, 1);
  if (!matte) return;
  sample(texture, x, y, drawn);
  sample(dye, x, y, recipe);
  const floor = recipe[DYE.floor];
  // The hair's own colour. Of what the two mean colours do not explain, this much is the hair's.
  const blame = (matte * matte) / (matte * matte + (1 - matte) * (1 - matte));
  for (let c = 0; c < 3; c++) {
    const local = cell[HAIR.local + c];
    const unexplained = colour[c] - matte * local - (1 - matte) * cell[HAIR.behind + c];
    strand[c] = clamp((local + blame * unexplained) / cell[HAIR.white + c], 0, 1);
    offsets[c] = toLogit(floored(strand[c], floor)) - recipe[DYE.from + c];
  }
  const fine = luma(offsets);
  let lightness = fine * recipe[DYE.detail];
  if (lightness > 0) lightness /= 1 + recipe[DYE.limit] * lightness;
  const strands = recipe[DYE.strands] + (BLACK_STRANDS * floor) / (floor + luma(strand) + MARGIN);
  lightness += strands * drawn[TEXTURE.strands];
  lightness -= recipe[DYE.sparse] * (1 - matte);
  const share = matte * (1 + (1 - matte) * clamp(recipe[DYE.fray] * drawn[TEXTURE.strands], -1, 1));
  for (let c = 0; c < 3; c++) {
    const white = cell[HAIR.white + c],
      behind = cell[HAIR.behind + c];
    const tint = (1 - recipe[DYE.fade]) * (offsets[c] - fine) + recipe[DYE.locks + c] * drawn[TEXTURE.locks];
    const dyed = white * fromLogit(recipe[DYE.to + c] + lightness + tint);
    // A mix of hair and what is behind it cannot end up lighter or darker than both.
    const least = Math.min(colour[c], dyed, behind),
      most = Math.max(colour[c], dyed, behind);
    colour[c] = clamp(colour[c] + share * (dyed - white * strand[c]), least, most);
  }
}

/** Dyes a premultiplied colour that came from (x, y) of the aligned frame. Returns whether there may be hair there. */
export function dyeHair(colour: Float64Array, hair: HairLayer, x: number, y: number): boolean {
  if (!covers(hair.matte, x, y) || colour[3] <= 0) return false;
  sample(hair.matte, x, y, cell);
  if (cell[HAIR.matte + 3] === 0) return false;
  for (let c = 0; c < 3; c++) colour[c] = clamp(colour[c] / colour[3], 0, 1);
  dyeColour(colour, hair, x, y);
  for (let c = 0; c < 3; c++) colour[c] *= colour[3];
  return true;
}
