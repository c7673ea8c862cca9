import type { Manifest } from "./manifest";
import { listParameters } from "./parameters";
import type { Random } from "../base/random";
import { dense, dot, unit } from "../base/vectors";

/** The identity parameters that faces really differ in. The generator never saw the others move. */
export const liveIdentityIds = (manifest: Manifest): string[] =>
  listParameters(manifest)
    .filter(({ factor, low, high, spread }) => factor === "identity" && high - low > spread / 2)
    .map(({ id }) => id);

/** IDPerturb: a unit vector whose cosine to the unit vector `identity` is uniform in [lb, 1]. */
export function idPerturb(identity: ArrayLike<number>, lb: number, random: Random): number[] {
  const cosine = random.uniform(lb, 1);
  const sine = Math.sqrt(1 - cosine * cosine);
  const noise = random.normals(identity.length);
  const along = dot(noise, identity);
  const perpendicular = unit(noise.map((value, i) => value - along * identity[i]));
  return perpendicular.map((value, i) => cosine * identity[i] + sine * value);
}

/** The baseline with no bound on the angle: standard normal noise is added, and the sum normalised. */
export const addNoise = (identity: ArrayLike<number>, random: Random): number[] =>
  unit(random.normals(identity.length).map((value, i) => identity[i] + value));

/**
 * Returns what raises an identity's lb to the cosine of half the angle to its nearest neighbour, so that no sample is
 * nearer another. Each call is one pass over the set: a shard pays only for the identities that it draws.
 */
export function createGuard(count: number, vectorOf: (identity: number) => number[]) {
  // A row for each dimension, so that one identity meets all the others in one dense layer.
  const table = new Float32Array(vectorOf(0).length * count);
  for (let identity = 0; identity < count; identity++)
    vectorOf(identity).forEach((value, i) => (table[i * count + identity] = value));
  const [zeros, cosines] = [new Float32Array(count), new Float64Array(count)];

  return (identity: number, lb: number): number => {
    if (count < 2) return lb;
    const own = vectorOf(identity);
    dense(own, table, zeros, cosines);
    cosines[identity] = -Infinity;
    let nearest = 0;
    for (let other = 1; other < count; other++) if (cosines[other] > cosines[nearest]) nearest = other;
    // The table is rounded, so it only finds the neighbour.
    return Math.max(lb, Math.sqrt((1 + Math.min(dot(own, vectorOf(nearest)), 1)) / 2));
  };
}
