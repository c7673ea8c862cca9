import { type Point, centreOf, fitSimilarity, pointsOf } from "../base/geometry";
import { LEFT_EYE, NOSE_TIP, OUTER_LIPS, RIGHT_EYE, cornersOfOpening } from "../base/landmarks";
import type { Mesh } from "../base/mesh";
import type { Pixels } from "../image/pixels";
import { Pyramid } from "../image/pyramid";

const SIDE = 112;
/** Where ArcFace's crop has the eyes, the nose's tip and the mouth's corners, counted from the first pixel's centre. */
const TEMPLATE: Point[] = [
  [38.2946, 51.6963],
  [73.5318, 51.5014],
  [56.0252, 71.7366],
  [41.5493, 92.3655],
  [70.7299, 92.2041],
];

/** The square that face recognition networks expect, as RGB in 0..1. */
export function recognitionCrop(picture: Pixels, mesh: Mesh): Float32Array {
  const eyes = [RIGHT_EYE, LEFT_EYE].map((eye) => centreOf(mesh, cornersOfOpening(eye)));
  const points = [...eyes, ...pointsOf(mesh, [NOSE_TIP, ...cornersOfOpening(OUTER_LIPS)])];
  const template = TEMPLATE.map(([x, y]): Point => [x + 0.5, y + 0.5]);
  return new Pyramid(picture).sample(fitSimilarity(template, points), SIDE, "reflect");
}
