import { type Point, pointsOf } from "../../base/geometry";
import type { Opening } from "../../base/landmarks";
import { clamp } from "../../base/maths";
import type { Mesh } from "../../base/mesh";

/** Interpolates a value given at each point of an edge, at `x`; held past the edge's ends. */
export function along(edge: Point[], x: number, value: (index: number) => number): number {
  let next = 1;
  while (next < edge.length - 1 && edge[next][0] < x) next++;
  const share = clamp((x - edge[next - 1][0]) / Math.max(edge[next][0] - edge[next - 1][0], 1e-3), 0, 1);
  return value(next - 1) + (value(next) - value(next - 1)) * share;
}

/** An edge's height at each x, with the corners between its points rounded off. Cells share columns, so it is kept. */
function curveOf(edge: Point[]): (x: number) => number {
  const known = new Map<number, number>();
  const straight = (x: number): number => along(edge, x, (i) => edge[i][1]);
  return (x) => {
    // Whole numbers are much faster keys.
    const key = Math.round(64 * x) | 0;
    let height = known.get(key);
    if (height === undefined) known.set(key, (height = (straight(x - 1.2) + straight(x) + straight(x + 1.2)) / 3));
    return height;
  };
}

export function edgesOf(mesh: Mesh, opening: Opening) {
  const [upper, lower] = [pointsOf(mesh, opening.upper), pointsOf(mesh, opening.lower)];
  const [left, right] = [upper[0][0], upper[upper.length - 1][0]];
  const [top, bottom] = [curveOf(upper), curveOf(lower)];
  /** How far past either corner. */
  const beyond = (x: number): number => Math.max(0, left - x, x - right);
  /** Negative outside. */
  const depth = (x: number, y: number): number => Math.min(y - top(x), bottom(x) - y) - beyond(x);
  return { left, right, top, bottom, beyond, depth };
}

export type Edges = ReturnType<typeof edgesOf>;
