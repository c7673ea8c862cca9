import { type Point, type Similarity, centreOf, centroid, squareAt } from "../base/geometry";
import { LEFT_EYE, OUTER_LIPS, RIGHT_EYE, cornersOfOpening } from "../base/landmarks";
import { FRAME, type Mesh } from "../base/mesh";

/** FFHQ's crop, as the map from the aligned frame to the picture that the mesh lies in. */
export function alignment(mesh: Mesh, size = FRAME): Similarity {
  const [first, second, mouth] = [RIGHT_EYE, LEFT_EYE, OUTER_LIPS].map((part) =>
    centreOf(mesh, cornersOfOpening(part)),
  );
  const eyes = centroid([first, second]);
  const across = [second[0] - first[0], second[1] - first[1]];
  const down = [mouth[0] - eyes[0], mouth[1] - eyes[1]];
  const halfSide = Math.max(2.07 * Math.hypot(...across), 1.85 * Math.hypot(...down));
  const centre: Point = [eyes[0] + 0.09 * down[0], eyes[1] + 0.09 * down[1]];
  return squareAt(centre, 2 * halfSide, Math.atan2(across[1] - down[0], across[0] + down[1]), size);
}
