// Another identity or hair style is nowhere in the photo. Where the generator's picture changes much, that picture
// shows, in the photo's tone.
import {
  FRAME_RECT,
  type Field,
  createField,
  eachCell,
  gridOver,
  resample,
  sample,
  scalarField,
  valueAt,
} from "../../base/field";
import { blur } from "../../base/filters";
import { insetIn } from "../../base/geometry";
import { clamp, smoothstep } from "../../base/maths";
import { type Frame, HAIR_MASK, PERSON_MASK, frameField } from "../../networks/frame";
import { PART, PEDESTAL } from "../layers";
import type { Registration } from "../shared/registration";

const GRID = gridOver(FRAME_RECT, 1);

/** Returns what makes the `PART` layer for a frame. `identity` and `style` say how far each is in play. */
export function createRedrawer(
  { base, toBase }: Registration,
  rgb: Field,
  own: Field,
): (frame: Frame, identity: number, style: number) => Field {
  const ways = resample(toBase, GRID).data;
  const laidOn = (frame: Frame): Field => {
    const picture = frameField(frame);
    const [laid, values] = [createField(GRID, picture.channels), new Float32Array(picture.channels)];
    eachCell(GRID, (x, y, cell) => {
      sample(picture, x + ways[2 * cell], y + ways[2 * cell + 1], values);
      for (let c = 0; c < values.length; c++) laid.data[cell * values.length + c] = values[c];
    });
    return laid;
  };
  const { data: old, channels } = laidOn(base);
  const ratios = resample(rgb, GRID).data.map((value, i) =>
    Math.log((value + PEDESTAL) / (old[Math.floor(i / 3) * channels + (i % 3)] + PEDESTAL)),
  );
  const gains = blur(createField(GRID, 3, ratios), 20).data.map((value) => Math.exp(clamp(value, -0.3, 0.3)));
  const allowed = scalarField(GRID, (x, y) => smoothstep(0, 24, insetIn(FRAME_RECT, x, y)) * valueAt(own, x, y)).data;

  return (frame, identity, style) => {
    const edited = laidOn(frame).data;
    const differences = createField(GRID, 2);
    for (let cell = 0, at = 0; cell < allowed.length; cell++, at += channels) {
      const person = Math.max(old[at + PERSON_MASK], edited[at + PERSON_MASK]);
      for (let c = 0; c < 3; c++) differences.data[2 * cell] += (Math.abs(edited[at + c] - old[at + c]) / 3) * person;
      differences.data[2 * cell + 1] = Math.abs(edited[at + HAIR_MASK] - old[at + HAIR_MASK]);
    }
    const part = createField(GRID, PART.channels);
    const near = blur(differences, 4).data;
    allowed.forEach((most, cell) => {
      // A style also shifts the face a little, which must stay the photo's: it counts only where hair comes or goes.
      const wanted = Math.max(identity, style * smoothstep(0.04, 0.25, near[2 * cell + 1]));
      const at = cell * PART.channels;
      const share = (part.data[at + PART.generatedAlpha] = smoothstep(0.01, 0.06, near[2 * cell]) * wanted * most);
      for (let c = 0; c < 3; c++)
        part.data[at + PART.colour + c] =
          share * ((edited[cell * channels + c] + PEDESTAL) * gains[3 * cell + c] - PEDESTAL);
    });
    return part;
  };
}
