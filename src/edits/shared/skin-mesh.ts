import Delaunator from "delaunator";
import { type Field, type Grid, createField } from "../../base/field";
import { centreOf, pointOf } from "../../base/geometry";
import { OVAL, SKIN_POINTS } from "../../base/landmarks";
import { mix, range } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import type { Model } from "../../confignet/model";

/** Rings of points around the face, through which a warp dies away: their size, and their share of its motion. */
const RINGS = [
  { size: 1.12, share: 0.75 },
  { size: 1.28, share: 0.25 },
  { size: 1.45, share: 0 },
];
export const VERTICES = SKIN_POINTS + RINGS.length * OVAL.length;

/** The skin's points followed by the rings. The rings lie around `rest`, and follow `mesh` less and less. */
export function withRings(mesh: Mesh, rest: Mesh = mesh): Float32Array {
  const vertices = new Float32Array(3 * VERTICES);
  vertices.set(mesh.subarray(0, 3 * SKIN_POINTS));
  const centre = centreOf(rest, OVAL);
  RINGS.forEach(({ size, share }, ring) =>
    OVAL.forEach((point, i) => {
      const at = 3 * (SKIN_POINTS + ring * OVAL.length + i);
      for (const axis of [0, 1]) {
        const still = rest[3 * point + axis];
        vertices[at + axis] = mix(centre[axis], still, size) + share * (mesh[3 * point + axis] - still);
      }
      vertices[at + 2] = 200 * size;
    }),
  );
  return vertices;
}

export interface SkinMesh {
  /** The average face from the front, with eyes and mouth open, so that no two lips or lids coincide. */
  template: Mesh;
  /** Over the skin and the rings. */
  triangles: Uint32Array;
  /** Over the skin alone. */
  faceTriangles: Uint32Array;
}

export function createSkinMesh(model: Model): SkinMesh {
  const average = Object.fromEntries([...model.parameters.values()].map(({ id, mean }) => [id, mean]));
  const template = model.mesh({ ...average, "expression.jawOpen": 0.15 });
  const vertices = withRings(template);
  const { triangles } = Delaunator.from(range(VERTICES).map((i) => pointOf(vertices, i)));
  const onSkin = (at: number): boolean =>
    triangles.subarray(at - (at % 3), at - (at % 3) + 3).every((i) => i < SKIN_POINTS);
  return { template, triangles, faceTriangles: triangles.filter((_, at) => onSkin(at)) };
}

/** At each place on the vertices `at`, the way (x, y) to the same place on each of `targets`; zero off the mesh. */
export function flowsBetween({ triangles }: SkinMesh, grid: Grid, at: Float32Array, targets: Float32Array[]): Field {
  const field = createField(grid, 2 * targets.length);
  const values = new Float32Array(VERTICES * field.channels).map((_, i) => {
    const coordinate = 3 * Math.floor(i / field.channels) + (i % 2);
    return targets[(i % field.channels) >> 1][coordinate] - at[coordinate];
  });
  rasterise(field, at, triangles, values);
  return field;
}
