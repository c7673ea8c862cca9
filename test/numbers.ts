import { createRandom } from "../src/base/random";

export const noise = (length, seed) =>
  Float32Array.from(createRandom("test", seed).normals(length), (value) => value / 3);

export function largestGap(a, b) {
  if (a.length !== b.length) return Infinity;
  let largest = 0;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
  return largest;
}
