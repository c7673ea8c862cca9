import { CHIN, EYES, FOREHEAD, LEFT_SIDE, RIGHT_SIDE, cornersOfOpening } from "../../base/landmarks";
import { mean, range } from "../../base/maths";
import type { Mesh } from "../../base/mesh";

/** An adult's eyes are this many millimetres apart. */
const EYE_DISTANCE = 62;
/** The mesh of a level head leans back by this much. */
const LEVEL_LEAN = -0.17;

/** Unit vectors as x, y and depth: to the person's left, and to the back of their head. */
export interface HeadAxes {
  across: number[];
  back: number[];
  /** Frame units for each millimetre. */
  scale: number;
}

const between = (mesh: Mesh, from: number[], to: number[]): number[] =>
  range(3).map((axis) => mean(to.map((i) => mesh[3 * i + axis])) - mean(from.map((i) => mesh[3 * i + axis])));

const unit = (vector: number[]): number[] => vector.map((value) => value / Math.hypot(...vector));

export function headAxes(mesh: Mesh): HeadAxes {
  const [across, down] = [unit(between(mesh, RIGHT_SIDE, LEFT_SIDE)), between(mesh, [FOREHEAD], [CHIN])];
  const back = unit(
    range(3).map((i) => across[(i + 1) % 3] * down[(i + 2) % 3] - across[(i + 2) % 3] * down[(i + 1) % 3]),
  );
  back[1] -= LEVEL_LEAN;
  const [right, left] = EYES.map(cornersOfOpening);
  return { across, back, scale: Math.hypot(...between(mesh, right, left)) / EYE_DISTANCE };
}
