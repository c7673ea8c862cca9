// Measures and moves the edges of the eyes and the mouth, in a mesh.
import { distance, pointOf, pointsOf } from "../../base/geometry";
import { type Opening, SKIN_POINTS } from "../../base/landmarks";
import { mean, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { along } from "../shared/edges";

/** Skin this near an edge moves whole with it, so that lashes and the lips' rims keep their shape. */
const SOLID = 2.6;

export const gapsOf = (mesh: Mesh, { upper, lower }: Opening): number[] =>
  upper.map((point, i) => mesh[3 * lower[i] + 1] - mesh[3 * point + 1]);

export const gapOf = (mesh: Mesh, opening: Opening): number => Math.max(0, mean(gapsOf(mesh, opening).slice(2, -2)));

export const mostMotion = (from: Mesh, to: Mesh, points: number[]): number =>
  Math.max(...points.map((point) => distance(pointOf(from, point), pointOf(to, point))));

/** Widens an opening by `amounts`, one for each of its columns. The skin near each edge goes along with it. */
export function widen(
  mesh: Mesh,
  template: Mesh,
  opening: Opening,
  amounts: number[],
  upperShare: number,
  reach: number,
): void {
  const [upper, lower] = [pointsOf(template, opening.upper), pointsOf(template, opening.lower)];
  for (let point = 0; point < SKIN_POINTS; point++) {
    const [x, y] = pointOf(template, point);
    const above =
      opening.upper.includes(point) ||
      (!opening.lower.includes(point) && y < along(upper, x, (i) => (upper[i][1] + lower[i][1]) / 2));
    const edge = above ? upper : lower;
    const falloff = smoothstep(reach, SOLID, Math.abs(y - along(edge, x, (i) => edge[i][1])));
    mesh[3 * point + 1] += along(edge, x, (i) => amounts[i]) * falloff * (above ? -upperShare : 1 - upperShare);
  }
}

/** Closes `share` of an opening. */
export function narrow(
  mesh: Mesh,
  template: Mesh,
  opening: Opening,
  share: number,
  upperShare: number,
  reach: number,
): void {
  const amounts = gapsOf(mesh, opening).map((gap) => -share * Math.max(0, gap));
  widen(mesh, template, opening, amounts, upperShare, reach);
}

/** Keeps an opening's edges from crossing, any more than they do in `from`. */
export function settle(
  mesh: Mesh,
  from: Mesh,
  template: Mesh,
  opening: Opening,
  upperShare: number,
  reach: number,
): void {
  const before = gapsOf(from, opening);
  const overlaps = gapsOf(mesh, opening).map((gap, i) => Math.max(0, Math.min(0, before[i]) - gap));
  if (overlaps.some(Boolean)) widen(mesh, template, opening, overlaps, upperShare, reach);
}
