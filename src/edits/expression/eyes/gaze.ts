// Where the irises lie between the eyes' corners, and where they would for a look at the lens.
import { type Point, centreOf } from "../../../base/geometry";
import { EYES, cornersOfOpening } from "../../../base/landmarks";
import { clamp } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import type { Theta } from "../../../confignet/parameters";
import { type FaceState, withinLimits } from "../../face-state";
import { headAxes } from "../../shared/head-axes";

export const GAZE = ["eye_rotation.horizontal", "eye_rotation.vertical"];
/** How far the irises move in the frame for each unit of those two. */
export const GAZE_TRAVEL = [2.45, -0.87];

/**
 * In millimetres, from a regression on 6,500 portraits: how far the eyeballs' centres lie behind the corners, and above
 * them.
 */
const EYEBALL = { behind: 7.2, above: 1.8 };
/** From the eyeball's centre to its iris, in frame units. */
const IRIS_ARM = 11;
/** In frame units: how far from the lens's line an iris may go, its least travel, and a whole slider's. */
const TRAVEL = { farthest: 9.5, least: 1.5, ofSlider: 7.35 };
/** People's eyes differ by this much in height, in frame units, so less is not corrected. */
const HEIGHT_TOLERANCE = 0.6;

/** The way from where the irises would be for a look at the lens to where they are. The mesh is level. */
export function offsetFromLens(mesh: Mesh): Point {
  const { back, scale } = headAxes(mesh);
  const [[irisX, irisY], [x, y]] = [EYES.map(({ iris }) => iris[0]), EYES.flatMap(cornersOfOpening)].map((points) =>
    centreOf(mesh, points),
  );
  return [irisX - x - scale * EYEBALL.behind * back[0], irisY - y + scale * EYEBALL.above];
}

/** An iris that is turned away from the lens is narrower than it is high. */
export const irisWidth = (offset: number): number => Math.sqrt(1 - Math.min(0.3, (offset / IRIS_ARM) ** 2));

/** How far the irises move for a change of gaze. Past the eyeball's edge they would vanish, so they slow towards it. */
export function irisShift(mesh: Mesh, start: Theta, changed: Theta): Point {
  const [x, y] = GAZE.map((id, axis) => GAZE_TRAVEL[axis] * ((changed[id] ?? start[id]) - start[id]));
  const [offset] = offsetFromLens(mesh);
  const room = Math.max(TRAVEL.least, TRAVEL.farthest - offset * Math.sign(x));
  return [x * Math.min(1, room / TRAVEL.ofSlider), y];
}

/** The gaze that looks at the lens. `mesh` is the unedited face's, in its aligned frame. */
export function gazeAtLens({ start, theta, limits }: FaceState, mesh: Mesh): Theta {
  const [x, y] = offsetFromLens(mesh);
  // A turn that the user has added carries the eyes along.
  const [turn, nod] = ["pose.yaw", "pose.pitch"].map(
    (id) => EYEBALL.behind * (Math.sin(theta[id]) - Math.sin(start[id])),
  );
  const shifts = [-x - turn, clamp(y, -HEIGHT_TOLERANCE, HEIGHT_TOLERANCE) - y - nod];
  return withinLimits(
    limits,
    Object.fromEntries(GAZE.map((id, axis) => [id, start[id] + shifts[axis] / GAZE_TRAVEL[axis]])),
  );
}
