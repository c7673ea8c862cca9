// The skin's lightness, warmth and rosiness: the ratio of two generated frames, kept to bare skin.
import { FRAME_RECT, type Field, createField, eachCell, gridOver, resample } from "../../base/field";
import { EYES, INNER_LIPS } from "../../base/landmarks";
import { mix, smoothstep } from "../../base/maths";
import { FRAME } from "../../base/mesh";
import type { Frame } from "../../networks/frame";
import { TINT } from "../layers";
import { onCheeks } from "../shared/cheeks";
import { openingShare } from "../shared/regions";
import { LEAST_SHARE, type Registration, logRatio } from "../shared/registration";

/** The skin's colour carries on this far down the neck, past the frame. */
const NECK = 64;
const GRID = gridOver({ ...FRAME_RECT, height: FRAME + NECK }, 1);

/** Fills the rows below the frame from the last ones in it, ever more smoothly. */
function carryDown({ columns, data }: Field): void {
  const across = 3 * columns;
  for (let at = (FRAME - 2) * across; at < data.length; at++)
    data[at] = 0.8 * data[at - across] + 0.1 * (data[at - across - 3] + data[at - across + 3]);
}

/** A `TINT` layer. */
export function skinColour(registration: Registration, frame: Frame, strength: number): Field {
  const { ratio } = logRatio(registration, frame, GRID);
  carryDown(ratio);
  const { mesh } = registration;
  const bare = resample(registration.bare, GRID).data;
  const openings = [INNER_LIPS, ...EYES].map((opening) => openingShare(mesh, opening));
  const cheeks = onCheeks(ratio, mesh);
  const tint = createField(GRID, TINT.channels);
  eachCell(GRID, (x, y, cell) => {
    const inFrame = smoothstep(0, 20, Math.min(x, y, FRAME - x)) * smoothstep(FRAME + NECK, FRAME - 10, y);
    const share = strength * inFrame * bare[cell];
    if (share < LEAST_SHARE) return;
    const opening = Math.max(openings[0](x, y), openings[1](x, y), openings[2](x, y));
    for (let c = 0; c < 3; c++)
      tint.data[cell * TINT.channels + TINT.gain + c] = share * mix(ratio.data[3 * cell + c], cheeks[c], opening);
    tint.data[cell * TINT.channels + TINT.opening] = opening;
  });
  return tint;
}
