// A drawing of an eyeball, from as much of the photo's own as it shows.
import { type Field, type Grid, createField, eachCell, valueAt } from "../../../base/field";
import { blur, weightedBlur } from "../../../base/filters";
import type { Point } from "../../../base/geometry";
import type { Eye } from "../../../base/landmarks";
import { clamp, mix, smoothstep } from "../../../base/maths";
import { edgesOf } from "../../shared/edges";
import type { Expression } from "../expression";
import { gapOf } from "../landmarks";
import { irisWidth, offsetFromLens } from "./gaze";
import { type Eyeball, RINGS } from "./measure";

/** How blurred the network expects the photo's own white and lids, in frame units. */
export const OWN_BLUR = 0.5;
const FADE = 1.6;
/** How much darker a white is under the upper lid, at the lower one, and in the corners. */
const SHADOW = { upper: 0.34, lower: 0.1, corner: 0.34 };
/** A white is redder in its shadows. */
const SHADOW_TINT = [0.85, 1.05, 1.08];
/** A reflection stays where it was, but no farther than this many radii from the iris's centre. */
const GLINT_REACH = 0.42;
/** The reflection that an eye gets if the photo shows none of it: its place in radii, and its radius. */
const NEW_GLINT = { x: 0.12, y: -0.25, radius: 0.75 };

/** The white of the edited eye, without an iris. */
export function drawWhite({ face, from, to }: Expression, grid: Grid, eye: Eye, ball: Eyeball): Field {
  const { centre, radius, width, white, shown } = ball;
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
    const fromIris = Math.hypot((sourceX - centre[0]) / width, sourceY - centre[1]) - radius;
    known[cell] = shown * smoothstep(0.6, 1.8, fromIris) * smoothstep(-1, -0.5, after.depth(x, y));
  });
  const usual = createField(grid, 3);
  eachCell(grid, (x, y, cell) => {
    const shadow =
      SHADOW.upper * smoothstep(3.6, -0.6, y - after.top(x)) +
      SHADOW.lower * smoothstep(2, 0, after.bottom(x) - y) +
      SHADOW.corner * smoothstep(8, 1, Math.min(x - after.left, after.right - x));
    for (let c = 0; c < 3; c++) usual.data[3 * cell + c] = 1.1 * white[c] * Math.exp(-shadow * SHADOW_TINT[c]);
  });
  // The photo's own white fades into the usual one, over the iris's old place and wherever the lids have opened.
  const difference = face.closeUp(grid, flow);
  difference.data.forEach((value, at) => (difference.data[at] = value - usual.data[at]));
  const [near, far] = [OWN_BLUR, FADE].map((sigma) => weightedBlur(difference, known, sigma).data);
  const own = shown * smoothstep(1.6, 1.05, gapOf(to, eye) / (gapOf(from, eye) + 0.1));
  const nearKnown = blur(createField(grid, 1, known), FADE).data;
  const picture = createField(
    grid,
    3,
    usual.data.map((value, at) => {
      const cell = Math.floor(at / 3);
      return value + own * mix(far[at] * smoothstep(0, 0.25, nearKnown[cell]), near[at], known[cell]);
    }),
  );
  return picture;
}

/** The whole iris, moved by `shift`: its colours, how much it covers each cell, and the way to the photo's own. */
export function drawIris({ face, from }: Expression, grid: Grid, ball: Eyeball, shift: Point) {
  const { centre, radius, white, rings, seen, glint, shown } = ball;
  const [x0, y0] = [centre[0] + shift[0], centre[1] + shift[1]];
  const width = irisWidth(offsetFromLens(from)[0] + shift[0]);
  const [flow, glintFlow] = [createField(grid, 2), createField(grid, 2)];
  const reach = GLINT_REACH * radius * width;
  const glintShift = clamp(ball.glintX, x0 - reach, x0 + reach) - ball.glintX;
  eachCell(grid, (x, _y, cell) => {
    flow.data[2 * cell] = centre[0] + ((x - x0) * ball.width) / width - x;
    flow.data[2 * cell + 1] = -shift[1];
    glintFlow.data[2 * cell] = -glintShift;
  });
  const [colours, lights] = [face.closeUp(grid, flow), face.closeUp(grid, glintFlow).data];
  const disc = new Float32Array(grid.columns * grid.rows);
  eachCell(grid, (x, y, cell) => {
    const [u, v] = [(x - x0) / width / radius, (y - y0) / radius];
    const radii = Math.sqrt(u * u + v * v);
    disc[cell] = smoothstep(0.7, -0.7, ((radii - 1) * radius) / grid.step);
    if (!disc[cell]) return;
    const ring = Math.min(radii * RINGS, RINGS - 1.001);
    const own = valueAt(seen, x + flow.data[2 * cell], y + flow.data[2 * cell + 1]);
    const light = valueAt(glint, x - glintShift, y);
    const newLight =
      (1 - shown) * smoothstep(1.2, 0.6, (radius * Math.hypot(u - NEW_GLINT.x, v - NEW_GLINT.y)) / NEW_GLINT.radius);
    for (let c = 0; c < 3; c++) {
      const at = 3 * cell + c;
      const iris = mix(mix(rings[ring | 0][c], rings[(ring | 0) + 1][c], ring % 1), colours.data[at], own);
      colours.data[at] = mix(mix(iris, Math.max(iris, lights[at]), light), Math.min(1, 1.5 * white[c]), newLight);
    }
  });
  return { colours, disc, flow };
}
