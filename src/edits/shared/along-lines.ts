import { type Field, createField, scalarField, valueAt } from "../../base/field";
import { blur } from "../../base/filters";
import { smoothstep } from "../../base/maths";

const TAPS = 4;
/** How far the gradients nearby agree on one direction: on plain skin, and along a wrinkle. */
const COHERENCE = { plain: 0.15, line: 0.5 };

/** The part of `band` that runs along lines, by its structure tensor. */
export function alongLines(band: Field, length: number): Field {
  const { columns, data } = band;
  const tensor = createField(band, 3);
  for (let cell = columns; cell < data.length - columns; cell++) {
    const dx = data[cell + 1] - data[cell - 1],
      dy = data[cell + columns] - data[cell - columns];
    tensor.data[3 * cell] = dy * dy - dx * dx;
    tensor.data[3 * cell + 1] = -2 * dx * dy;
    tensor.data[3 * cell + 2] = dx * dx + dy * dy;
  }
  const means = blur(tensor, 0.7 * length).data;
  return scalarField(band, (x, y, cell) => {
    if (!data[cell]) return 0;
    const a = means[3 * cell],
      b = means[3 * cell + 1];
    const size = Math.sqrt(a * a + b * b);
    const line = smoothstep(COHERENCE.plain, COHERENCE.line, size / (means[3 * cell + 2] + 1e-9));
    if (!line) return 0;
    // Half the tensor's angle.
    const dx = (Math.sqrt((size + a) / (2 * size)) * length) / TAPS,
      dy = ((b < 0 ? -1 : 1) * Math.sqrt((size - a) / (2 * size)) * length) / TAPS;
    let total = 0;
    for (let tap = -TAPS; tap <= TAPS; tap++)
      total += (TAPS + 1 - Math.abs(tap)) * valueAt(band, x + tap * dx, y + tap * dy);
    return (line * total) / (TAPS + 1) ** 2;
  });
}
