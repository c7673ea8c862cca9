import { mean } from "./maths";
import type { Mesh } from "./mesh";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Point = [x: number, y: number];

/** Rotation, scale and shift: (x, y) goes to (a·x − b·y + tx, b·x + a·y + ty). Pixel centres are at +0.5. */
export interface Similarity {
  a: number;
  b: number;
  tx: number;
  ty: number;
}

export const IDENTITY: Similarity = { a: 1, b: 0, tx: 0, ty: 0 };

export const apply = ({ a, b, tx, ty }: Similarity, [x, y]: Point): Point => [a * x - b * y + tx, b * x + a * y + ty];

export const scaleOf = ({ a, b }: Similarity): number => Math.hypot(a, b);

export const scaling = (scale: number, tx = 0, ty = 0): Similarity => ({ a: scale, b: 0, tx, ty });

/** `first`, then `second`. */
export function compose(first: Similarity, second: Similarity): Similarity {
  const [tx, ty] = apply(second, [first.tx, first.ty]);
  return { a: second.a * first.a - second.b * first.b, b: second.b * first.a + second.a * first.b, tx, ty };
}

export function invert({ a, b, tx, ty }: Similarity): Similarity {
  const norm = a * a + b * b;
  return compose(scaling(1, -tx, -ty), { a: a / norm, b: -b / norm, tx: 0, ty: 0 });
}

/** From a square of `size` cells to one of side `side` around `centre`, turned by `angle`. */
export function squareAt([x, y]: Point, side: number, angle: number, size: number): Similarity {
  const scale = side / size;
  return compose(scaling(1, -size / 2, -size / 2), {
    a: scale * Math.cos(angle),
    b: scale * Math.sin(angle),
    tx: x,
    ty: y,
  });
}

export const pointOf = (mesh: Mesh, index: number): Point => [mesh[3 * index], mesh[3 * index + 1]];

export const pointsOf = (mesh: Mesh, indices: readonly number[]): Point[] =>
  indices.map((index) => pointOf(mesh, index));

export const centroid = (points: Point[]): Point => [mean(points.map(([x]) => x)), mean(points.map(([, y]) => y))];

export const centreOf = (mesh: Mesh, indices: readonly number[]): Point => centroid(pointsOf(mesh, indices));

export const distance = (p: Point, q: Point): number => Math.hypot(p[0] - q[0], p[1] - q[1]);

export const angleOf = (from: Point, to: Point): number => Math.atan2(to[1] - from[1], to[0] - from[0]);

export function transformMesh(mesh: Mesh, transform: Similarity): Mesh {
  const moved = new Float32Array(mesh.length);
  const scale = scaleOf(transform);
  for (let i = 0; i < mesh.length / 3; i++)
    moved.set([...apply(transform, pointOf(mesh, i)), mesh[3 * i + 2] * scale], 3 * i);
  return moved;
}

/** The similarity that best takes `from` to `to`, by least squares. */
export function fitSimilarity(from: Point[], to: Point[]): Similarity {
  const [[fx, fy], [tx, ty]] = [centroid(from), centroid(to)];
  let [a, b, norm] = [0, 0, 0];
  from.forEach((point, i) => {
    const [x, y, u, v] = [point[0] - fx, point[1] - fy, to[i][0] - tx, to[i][1] - ty];
    a += x * u + y * v;
    b += x * v - y * u;
    norm += x * x + y * y;
  });
  return compose(scaling(1, -fx, -fy), { a: a / norm, b: b / norm, tx, ty });
}

export function boundsOf(points: Point[], margin = 0): Rect {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [x, y] = [Math.floor(Math.min(...xs) - margin), Math.floor(Math.min(...ys) - margin)];
  return { x, y, width: Math.ceil(Math.max(...xs) + margin) - x, height: Math.ceil(Math.max(...ys) + margin) - y };
}

export const cornersOf = ({ x, y, width, height }: Rect): Point[] => [
  [x, y],
  [x + width, y],
  [x + width, y + height],
  [x, y + height],
];

/** How far a place is from a rectangle's nearest side: negative outside it. */
export const insetIn = ({ x: left, y: top, width, height }: Rect, x: number, y: number): number =>
  Math.min(x - left, y - top, left + width - x, top + height - y);

export const transformRect = (rect: Rect, transform: Similarity): Rect =>
  boundsOf(cornersOf(rect).map((corner) => apply(transform, corner)));

/** The part of `rect` inside a picture; it may be empty. */
export function clipRect(rect: Rect, { width, height }: { width: number; height: number }): Rect {
  const [x, y] = [Math.min(width, Math.max(0, rect.x)), Math.min(height, Math.max(0, rect.y))];
  return {
    x,
    y,
    width: Math.max(0, Math.min(width, rect.x + rect.width) - x),
    height: Math.max(0, Math.min(height, rect.y + rect.height) - y),
  };
}
