// The landmarks miss the lips' inner edges by a pixel or more, which would leave teeth on a lip or lip among the teeth.
import { maxBy } from "es-toolkit";
import { gridOver, sample } from "../../../base/field";
import { boundsOf, pointOf, pointsOf } from "../../../base/geometry";
import { INNER_LIPS, OUTER_LIPS, outlineOf } from "../../../base/landmarks";
import { mean, median, mix, range, smoothstep } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import { PEDESTAL } from "../../layers";
import { edgesOf } from "../../shared/edges";
import type { PhotoFace } from "../../shared/photo-face";

/** How far the landmarks may miss, and what missing by that much costs in log colour. */
const REACH = 2.5;
const MISS_COST = 0.12;
const SHIFTS = range(21).map((i) => REACH * (i / 10 - 1));
/** The columns around a landmark that are looked at with it. */
const BESIDE = [-2, -1, 0, 1, 2];
/** The gaps at which lips count as open, and as closed. */
const CLOSED_GAP = [1.8, 1];

type Curve = (x: number) => number;

const bestShift = (score: (shift: number) => number): number =>
  maxBy(SHIFTS, (shift) => score(shift) - MISS_COST * (shift / REACH) ** 2) ?? 0;

/** The landmarks, with the inner lips on the photo's own edges. */
export function fitLips({ closeUp }: PhotoFace, mesh: Mesh): Mesh {
  const rgb = closeUp(gridOver(boundsOf(pointsOf(mesh, outlineOf(OUTER_LIPS)), REACH), 1 / 3));
  const [inner, outer] = [edgesOf(mesh, INNER_LIPS), edgesOf(mesh, OUTER_LIPS)];
  const colour = new Float32Array(3);
  /** Log red and green. */
  const along = (curve: Curve, x: number, shift: number): number[] => {
    const logs = BESIDE.map((dx) => {
      sample(rgb, x + dx, curve(x + dx) + shift, colour);
      return [Math.log(colour[0] + PEDESTAL), Math.log(colour[1] + PEDESTAL)];
    });
    return range(2).map((c) => mean(logs.map((log) => log[c])));
  };

  // Closed lips meet in a dark line, with a lighter lower lip under it.
  const middle: Curve = (x) => (inner.top(x) + inner.bottom(x)) / 2;
  const seam = (x: number): number => {
    const light = (shift: number): number => mean(along(middle, x, shift));
    return middle(x) + bestShift((shift) => 0.35 * light(shift - 1) + 0.65 * light(shift + 1) - light(shift));
  };
  // An open lip ends where its own colour does. `way` leads into the mouth.
  const edge = (curve: Curve, outline: Curve, way: number, x: number): number => {
    // Gloss is paler than the lip.
    const samples = [0.25, 0.5, 0.75].map((share) => along(curve, x, share * (outline(x) - curve(x))));
    const [red, green] = maxBy(samples, ([r, g]) => r - g) ?? samples[1];
    const unlike = (shift: number): number => {
      const [r, g] = along(curve, x, shift);
      return Math.min(0.5, Math.hypot(0.5 * (r - red), 1.5 * (r - g - red + green)));
    };
    const step = (shift: number): number =>
      mean([0.4, 1].map((by) => unlike(shift + way * by))) -
      Math.max(...[0.4, 1.2, 2].map((by) => unlike(shift - way * by)));
    return curve(x) + bestShift(step);
  };

  const fitted = mesh.slice();
  const lips = [
    { points: INNER_LIPS.upper, curve: inner.top, outline: outer.top, way: 1 },
    { points: INNER_LIPS.lower, curve: inner.bottom, outline: outer.bottom, way: -1 },
  ];
  const [x] = pointOf(mesh, INNER_LIPS.upper[5]);
  const closed = smoothstep(CLOSED_GAP[0], CLOSED_GAP[1], inner.bottom(x) - inner.top(x));
  for (const { points, curve, outline, way } of lips) {
    const shifts = pointsOf(mesh, points).map(
      ([x, y]) => mix(closed < 1 ? edge(curve, outline, way, x) : y, closed ? seam(x) : y, closed) - y,
    );
    // The corners stay, and a point that disagrees with both its neighbours is wrong.
    points.slice(1, -1).forEach((point, i) => (fitted[3 * point + 1] += median(shifts.slice(i, i + 3))));
  }
  return fitted;
}
