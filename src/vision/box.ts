import { type Point, angleOf, apply, boundsOf, distance, invert, pointOf, pointsOf, squareAt } from "../base/geometry";
import { LEFT_EYE, OVAL, RIGHT_EYE } from "../base/landmarks";
import type { Mesh } from "../base/mesh";

/** A square that just holds a face, turned with it. */
export interface FaceBox {
  centre: Point;
  side: number;
  angle: number;
}

export function boxOf(mesh: Mesh): FaceBox {
  const angle = angleOf(pointOf(mesh, RIGHT_EYE.upper[0]), pointOf(mesh, LEFT_EYE.upper[LEFT_EYE.upper.length - 1]));
  const turn = squareAt([0, 0], 1, angle, 1);
  const { x, y, width, height } = boundsOf(pointsOf(mesh, OVAL).map((point) => apply(invert(turn), point)));
  return { centre: apply(turn, [x + width / 2, y + height / 2]), side: Math.max(width, height), angle };
}

export const sameFace = (a: FaceBox, b: FaceBox): boolean =>
  distance(a.centre, b.centre) < 0.45 * Math.max(a.side, b.side);
