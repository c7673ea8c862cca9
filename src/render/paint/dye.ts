// Paints a hair layer on the CPU. dye.wgsl is its twin on the GPU.
import { type Field, covers, luma, sample } from "../../base/field";
import { guidedValue } from "../../base/filters";
import { clamp } from "../../base/maths";
import { DYE, HAIR, type HairLayer } from "../../edits/hair/layer";
import { PEDESTAL } from "../../edits/layers";
import { expose } from "./expose";

/** A fitted matte is never quite 0 or 1. */
const [MATTE_GAIN, MATTE_FLOOR] = [1.17, 0.04];
/** What dye.wgsl shares with this file. */
export const DYE_CONSTANTS = { MATTE_GAIN, MATTE_FLOOR };

const cell = new Float32Array(HAIR.channels);
const [strand, logs, recipe] = [new Float64Array(3), new Float64Array(3), new Float32Array(DYE.channels)];

/** Dyes only the hair's share of a pixel: multiplying the background behind a wisp is what makes halos. */
function dyeColour(colour: Float64Array, dye: Field, x: number, y: number): void {
  const matte = clamp(MATTE_GAIN * guidedValue(cell, HAIR.matte, colour, 0) - MATTE_FLOOR, 0, 1);
  if (!matte) return;
  sample(dye, x, y, recipe);
  for (let c = 0; c < 3; c++) {
    const local = cell[HAIR.local + c] + PEDESTAL;
    strand[c] = local + (colour[c] + PEDESTAL - local) * matte * matte;
    logs[c] = Math.log(strand[c] / local);
  }
  const fine = luma(logs);
  const shine = recipe[DYE.shine];
  let held = fine * recipe[DYE.detail];
  // A highlight is the lamp's reflection, which a lighter dye neither multiplies nor dims.
  if (shine * held > 1e-3) held = Math.log(1 + shine * held) / shine;
  held += Math.min(1, shine) * Math.max(0, fine - luma(recipe, DYE.shift) - held);
  held += recipe[DYE.strands] * cell[HAIR.strands] + recipe[DYE.locks] * cell[HAIR.locks];
  for (let c = 0; c < 3; c++) {
    const gain = recipe[DYE.shift + c] + held * recipe[DYE.slopes + c] - fine - recipe[DYE.fade] * (logs[c] - fine);
    const dyed = expose(strand[c] - PEDESTAL, gain);
    // A mix of hair and something else cannot end up lighter or darker than both.
    colour[c] = clamp(
      colour[c] + matte * (dyed + PEDESTAL - strand[c]),
      Math.min(colour[c], dyed),
      Math.max(colour[c], dyed),
    );
  }
}

/** Dyes a premultiplied colour that came from (x, y) of the aligned frame. Returns whether there may be hair there. */
export function dyeHair(colour: Float64Array, { matte, dye }: HairLayer, x: number, y: number): boolean {
  if (!covers(matte, x, y) || colour[3] <= 0) return false;
  sample(matte, x, y, cell);
  if (cell[HAIR.matte + 3] === 0) return false;
  for (let c = 0; c < 3; c++) colour[c] = clamp(colour[c] / colour[3], 0, 1);
  dyeColour(colour, dye, x, y);
  for (let c = 0; c < 3; c++) colour[c] *= colour[3];
  return true;
}
