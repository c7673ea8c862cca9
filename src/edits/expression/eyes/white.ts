// A drawing of the white of an eye, from as much of the photo's own as it shows.
import { type Field, type Grid, createField, eachCell } from "../../../base/field";
import { blur, weightedBlur } from "../../../base/filters";
import type { Eye } from "../../../base/landmarks";
import { mix, smoothstep } from "../../../base/maths";
import { edgesOf } from "../../shared/edges";
import type { Expression } from "../expression";
import { gapOf } from "../openings";
import { fromCentre } from "./iris";
import type { EyeInPhoto } from "./measure";

/** How blurred the network expects the photo's own white and lids, in frame units. */
export const OWN_BLUR = 0.7;
/** The distance over which the photo's white gives way to the usual one. */
const FADE = 2.4;
/** How much darker a white is under the upper lid, at the lower one, and in the corners. */
const SHADOW = { upper: 0.42, lower: 0.14, corner: 0.42 };
/** A white is redder in its shadows. */
const SHADOW_TINT = [0.85, 1.05, 1.08];

/** The white of the edited eye, without an iris. */
export function drawWhite(
  { face, from, to }: Expression,
  grid: Grid,
  eye: Eye,
  { disc, white, ownWhite }: EyeInPhoto,
): Field {
  const [before, after] = [edgesOf(from, eye), edgesOf(to, eye)];
  const flow = createField(grid, 2);
  const known = new Float32Array(grid.columns * grid.rows);
  // The white's shading belongs to the lids, so it stretches with them.
  eachCell(grid, (x, y, cell) => {
    const down = (y - after.top(x)) / Math.max(after.bottom(x) - after.top(x), 0.1);
    if (after.depth(x, y) < -1) return;
    const sourceX = mix(before.left, before.right, (x - after.left) / (after.right - after.left));
    const sourceY = mix(before.top(sourceX), before.bottom(sourceX), down);
    flow.data.set([sourceX - x, sourceY - y], 2 * cell);
    const fromIris = (fromCentre(disc, sourceX, sourceY) - 1) * disc.radius;
    known[cell] = smoothstep(1.2, 4, fromIris) * smoothstep(-1, -0.5, after.depth(x, y));
  });
  const usual = createField(grid, 3);
  eachCell(grid, (x, y, cell) => {
    if (after.depth(x, y) < -1) return;
    const shadow =
      SHADOW.upper * smoothstep(3.6, -0.6, y - after.top(x)) +
      SHADOW.lower * smoothstep(2, 0, after.bottom(x) - y) +
      SHADOW.corner * smoothstep(11, 0, Math.min(x - after.left, after.right - x));
    for (let c = 0; c < 3; c++) usual.data[3 * cell + c] = 1.1 * white[c] * Math.exp(-shadow * SHADOW_TINT[c]);
  });
  // The photo's own white fades into the usual one, over the iris's old place and wherever the lids have opened.
  const difference = face.closeUp(grid, flow, known);
  difference.data.forEach((value, at) => (difference.data[at] = value - usual.data[at]));
  const [near, far] = [OWN_BLUR, FADE].map((sigma) => weightedBlur(difference, known, sigma).data);
  const own = ownWhite * smoothstep(1.6, 1.05, gapOf(to, eye) / (gapOf(from, eye) + 0.1));
  const nearKnown = blur(createField(grid, 1, known), FADE).data;
  return createField(
    grid,
    3,
    usual.data.map((value, at) => {
      const cell = Math.floor(at / 3);
      return value + own * mix(far[at] * smoothstep(0, 0.25, nearKnown[cell]), near[at], known[cell]);
    }),
  );
}
