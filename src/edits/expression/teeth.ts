// The generator's mouth is soft and evenly lit. These make it sit behind the photo's sharp lips.
import { mean, smoothstep } from "../../base/maths";
import { type Field, eachCell } from "../../base/field";
import type { Edges } from "../shared/edges";
import { PART, PEDESTAL } from "../layers";

const redness = (rgb: Float32Array, at = 0): number => (rgb[at] - rgb[at + 1]) / (rgb[at] + PEDESTAL);

/** How far the upper lip in the picture that `look` reads reaches into the opening. */
export function lipOverlap(look: (x: number, y: number) => Float32Array, { left, right, top }: Edges): number {
  return mean(
    [-4, 0, 4].map((offset) => {
      const x = (left + right) / 2 + offset;
      const lip = Math.max(0, redness(look(x, top(x) - 2))) + 0.01;
      let [depth, onLip] = [0.5, 1];
      for (let down = 0; down < 2.5; down += 0.5) {
        onLip *= smoothstep(0.55, 0.85, redness(look(x, top(x) + down)) / lip);
        depth += 0.5 * onLip;
      }
      return depth;
    }),
  );
}

/** Darkens a `PART` layer's gums, tongue and corners, in place. That also gives the teeth firm edges. */
export function shadeMouth(part: Field, { left, right, depth }: Edges): void {
  const { data } = part;
  // Teeth are what is brightest in there, and the light may have any tint.
  let [reds, total] = [0, 1e-9];
  eachCell(part, (x, y, cell) => {
    const at = cell * PART.channels + PART.colour;
    const weight = depth(x, y) > 0 ? data[at + 1] ** 6 : 0;
    reds += weight * redness(data, at);
    total += weight;
  });
  const teeth = Math.min(0.3, reds / total);
  eachCell(part, (x, y, cell) => {
    const inside = smoothstep(-1, 1, depth(x, y));
    if (!inside) return;
    const at = cell * PART.channels + PART.colour;
    const flesh = smoothstep(teeth + 0.07, teeth + 0.17, redness(data, at));
    const corner = smoothstep(0.5, 1, Math.abs((2 * x - left - right) / (right - left)));
    const shadow = inside * Math.max(0.4 * flesh, 0.45 * corner);
    for (let c = 0; c < 3; c++) data[at + c] *= 1 - shadow * (c ? 1 : 0.85);
  });
}
