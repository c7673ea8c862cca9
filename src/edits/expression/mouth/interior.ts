// What lies behind the lips: the photo's own teeth where they suffice, and a drawing elsewhere.
import { type Field, type Grid, createField, eachCell, luma, scalarField } from "../../../base/field";
import { centreOf } from "../../../base/geometry";
import { CHEEKS, INNER_LIPS } from "../../../base/landmarks";
import { mix, range, smoothstep } from "../../../base/maths";
import { PEDESTAL } from "../../layers";
import { onCheeks } from "../../shared/cheeks";
import { edgesOf } from "../../shared/edges";
import { redness } from "../colours";
import type { Expression } from "../expression";
import { gapOf } from "../openings";
import type { Mouth } from "./measure";
import { dentition } from "./teeth";

/** How far the lower teeth drop for each unit of `jawOpen`. This and the rest are in frame units. */
const JAW_TRAVEL = 27;
/** The top of the photo's teeth is in the lip's shadow. Below that, they are continued upwards this far. */
const OWN_TOP = { shadow: 1, continued: 2.6 };
/** A mouth that widens by more than this share gets a whole new row of teeth. One that was wide open may widen more. */
const MOST_GROWTH = { share: 1.115, fromGap: 6, perUnit: 0.02 };
/** So does one whose lips part this much farther, beyond the `JAW_GAP` that each unit of the teeth's drop brings. */
const MOST_UNCOVERED = 3;
const JAW_GAP = 1.8;
/** The share of the light that reaches teeth: in the corners, under the upper lip, and between lips that barely part. */
const LIGHT = { corner: 0.03, underLip: 0.82, barelyParted: 0.3 };
/** How much redder than the teeth the lower lip is, at least. */
const LIP_REDNESS = 0.13;

const admitted = (gap: number): number => mix(LIGHT.barelyParted, 1, smoothstep(0.6, 4, gap));

/** The gain at each x of the light that falls on the face from one side. */
function sideLight({ face, from }: Expression): (x: number) => number {
  const sides = [CHEEKS.slice(0, 5), CHEEKS.slice(5, 10)];
  const [right, left] = sides.map((points) => Math.log(luma(onCheeks(face.aligned.rgb, from, points)) + PEDESTAL));
  const [[rightX], [leftX]] = sides.map((points) => centreOf(from, points));
  return (x) => Math.exp(((left - right) * (x - (leftX + rightX) / 2)) / Math.max(leftX - rightX, 30));
}

/** The colours in the opening, and where they are the photo's, unchanged. At a `moved` of 0, all are the photo's. */
export function drawInterior(
  expression: Expression,
  grid: Grid,
  mouth: Mouth,
  moved: number,
): { colours: Field; untouched: Float32Array } {
  const { face, theta, from, to } = expression;
  const [{ origin, colours: palette }, before, after] = [mouth, edgesOf(from, INNER_LIPS), edgesOf(to, INNER_LIPS)];
  const growth = (after.right - after.left) / (before.right - before.left);
  const allowed = MOST_GROWTH.share + MOST_GROWTH.perUnit * Math.max(0, gapOf(from, INNER_LIPS) - MOST_GROWTH.fromGap);
  const drop = JAW_TRAVEL * theta["expression.jawOpen"];
  const jawMotion = Math.abs(drop - JAW_TRAVEL * face.start["expression.jawOpen"]);
  const uncovered = gapOf(to, INNER_LIPS) - gapOf(from, INNER_LIPS) - JAW_GAP * jawMotion;
  const ownTeeth =
    mouth.ownTeeth * smoothstep(0.015, -0.015, growth - allowed) * smoothstep(0.3, -0.3, uncovered - MOST_UNCOVERED);
  // The photo's lower teeth serve for as long as the jaw and the lower lip stay.
  const lowered = smoothstep(0.5, 2, Math.max(jawMotion, after.bottom(origin[0]) - before.bottom(origin[0])));
  const [teeth, light] = [dentition(origin, mouth.axes, drop, palette), sideLight(expression)];
  const columns = range(grid.columns).map((i) => grid.x + (i + 0.5) * grid.step);
  const [drawColumn, upperEdges] = [columns.map(teeth.column), columns.map(teeth.upperEdge)];

  const flow = createField(grid, 2);
  const opening = scalarField(grid, (x, y, cell) => {
    flow.data[2 * cell + 1] = moved * Math.max(0, before.top(x) + OWN_TOP.shadow - y);
    return Number(after.depth(x, y) > -0.5);
  }).data;
  const colours = face.closeUp(grid, flow, opening);
  const [{ data }, untouched, drawn] = [colours, new Float32Array(grid.columns * grid.rows), new Float32Array(3)];
  eachCell(grid, (x, y, cell) => {
    if (!opening[cell]) return;
    const [column, rise, aboveLip] = [cell % grid.columns, flow.data[2 * cell + 1], before.bottom(x) - y];
    const widened = x < origin[0] ? before.left - after.left : after.right - before.right;
    const isLip =
      smoothstep(4, 2.5, aboveLip) *
      smoothstep(LIP_REDNESS, 1.5 * LIP_REDNESS, redness(data, 3 * cell) - redness(palette.teeth));
    const usable =
      ownTeeth *
      (1 - lowered * Math.max(isLip, smoothstep(0, 1, y - (upperEdges[column] ?? -Infinity)))) *
      smoothstep(0.3, 1.3, aboveLip) *
      smoothstep(0, 1 + 2 * Math.max(0, widened), Math.min(x - before.left, before.right - x)) *
      smoothstep(OWN_TOP.shadow + OWN_TOP.continued, OWN_TOP.shadow, rise);
    const kept = mix(1, usable, moved);

    const through = admitted(after.bottom(x) - after.top(x));
    const ownLight = Math.min(1, through / admitted(before.bottom(x) - before.top(x)));
    const lit =
      through *
      light(x) *
      mix(LIGHT.corner, 1, smoothstep(1.5, 7.5, Math.min(x - after.left, after.right - x))) *
      mix(LIGHT.underLip, 1, smoothstep(-0.3, 2.2, y - after.top(x)));
    drawColumn[column](y, drawn);
    for (let c = 0, at = 3 * cell; c < 3; c++, at++)
      data[at] = mix(mix(palette.cavity[c], drawn[c], lit), ownLight * data[at], kept);
    untouched[cell] = smoothstep(0.7, 1, kept * ownLight) * smoothstep(0.6, 0, rise);
  });
  return { colours, untouched };
}
