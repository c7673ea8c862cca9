import { centreOf } from "../../base/geometry";
import { EYES, MESH_POINTS, REFINED, outlineOf } from "../../base/landmarks";
import { mix } from "../../base/maths";
import type { Mesh } from "../../base/mesh";

/**
 * How the landmarks that the networks were trained with differ from the editor's, on average: all lie lower, the lips
 * more so, and the eyes are narrower. Distances are in frame units.
 */
const BIAS = { all: 0.7, lips: 0.9, eyeWidth: 0.95 };

export function calibrated(mesh: Mesh): Mesh {
  const moved = mesh.slice();
  for (let point = 0; point < MESH_POINTS; point++) moved[3 * point + 1] += BIAS.all;
  for (const point of REFINED.lips) moved[3 * point + 1] += BIAS.lips;
  for (const outline of EYES.map(outlineOf)) {
    const [middle] = centreOf(mesh, outline);
    for (const point of outline) moved[3 * point] = mix(middle, mesh[3 * point], BIAS.eyeWidth);
  }
  return moved;
}
