import { Matrix, solve } from "ml-matrix";
import { liveIdentityIds } from "../confignet/id-perturb";
import type { Model } from "../confignet/model";
import { createRandom } from "../base/random";
import { dot, unit } from "../base/vectors";
import { range } from "../base/maths";

const EXAMPLES = 500;

/**
 * Reads the unit identity vector, in its live dimensions, from a z. The guard needs that of every identity before the
 * first picture, and E_S is close to linear, so a fitted linear inverse stands in for the far slower recovery.
 */
export function createIdentityReader({ manifest, encoders }: Model): (z: number[]) => number[] {
  const encoder = encoders.find(({ factor }) => factor.name === "identity");
  if (!encoder) throw new Error("The model has no identity factor.");
  const { offset, size } = encoder.factor;
  const live = liveIdentityIds(manifest);
  const random = createRandom("identity reader");
  const vectors = range(EXAMPLES).map(() => unit(random.normals(live.length)));
  const codes = vectors.map((vector) => [1, ...encoder.encode(encoder.ids.map((id) => vector[live.indexOf(id)] ?? 0))]);
  // The dead dimensions leave directions of z unconstrained, and this keeps them out of the answer.
  const ridge = Matrix.eye(1 + size).to2DArray();
  const targets = [...vectors, ...ridge.map(() => live.map(() => 0))];
  const inverse = solve(new Matrix([...codes, ...ridge]), new Matrix(targets))
    .transpose()
    .to2DArray();
  return (z) => {
    const code = [1, ...z.slice(offset, offset + size)];
    return unit(inverse.map((row) => dot(row, code)));
  };
}
