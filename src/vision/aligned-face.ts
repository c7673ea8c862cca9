import { type Field, createField, gridOver, luma } from "../base/field";
import {
  type Rect,
  type Similarity,
  apply,
  compose,
  distance,
  invert,
  pointOf,
  scaling,
  transformMesh,
} from "../base/geometry";
import { CHEEKS } from "../base/landmarks";
import { median, range } from "../base/maths";
import { FRAME, type Mesh } from "../base/mesh";
import type { Pyramid } from "../image/pyramid";
import { alignment } from "./align";
import { type Network, run } from "./networks";

/** All that an edit may touch: the aligned frame, and room around it for hair and hats. */
export const SURROUND: Rect = { x: -128, y: -88, width: 512, height: 512 };
const PERSON_INPUT = 256;

/** What the compositor knows of one face in a photo. Meshes and fields are in the aligned frame. */
export interface AlignedFace {
  toPhoto: Similarity;
  /** The whole photo, in its own pixels. */
  bounds: Rect;
  mesh: Mesh;
  neighbours: Mesh[];
  /** The photo's colours over the surround. */
  rgb: Field;
  /** How surely each place shows a person, anyone. */
  person: Field;
  /** The deviation of the photo's noise, in 0..1. */
  grain: number;
}

/** From how pixels on the cheeks differ from the mean of their four neighbours. */
function measureGrain({ full: { width, height, data } }: Pyramid, mesh: Mesh): number {
  const errors = CHEEKS.flatMap((index) => {
    const [x, y] = pointOf(mesh, index).map(Math.round);
    if (x < 5 || y < 5 || x >= width - 5 || y >= height - 5) return [];
    return range(49).map((i) => {
      const at = 4 * ((y + Math.floor(i / 7) - 3) * width + x + (i % 7) - 3);
      const around = luma(data, at - 4) + luma(data, at + 4) + luma(data, at - 4 * width) + luma(data, at + 4 * width);
      return Math.abs(luma(data, at) - around / 4);
    });
  });
  return errors.length ? (1.3 * median(errors)) / 255 : 0;
}

/** `mesh` and `others` are in the photo's pixels. */
export function createAlignedFace(personNetwork: Network, photo: Pyramid, mesh: Mesh, others: Mesh[]): AlignedFace {
  const toPhoto = alignment(mesh);
  const toFrame = invert(toPhoto);
  const square = (size: number, edges: "reflect" | "blank"): Float32Array =>
    photo.sample(compose(scaling(SURROUND.width / size, SURROUND.x, SURROUND.y), toPhoto), size, edges);
  const [person] = run(personNetwork, square(PERSON_INPUT, "reflect"), ["activation_10:0"]);
  return {
    toPhoto,
    bounds: { x: 0, y: 0, width: photo.full.width, height: photo.full.height },
    mesh: transformMesh(mesh, toFrame),
    neighbours: others
      .filter((other) => distance(apply(toFrame, pointOf(other, 0)), [FRAME / 2, FRAME / 2]) < 2 * FRAME)
      .map((other) => transformMesh(other, toFrame)),
    rgb: createField(gridOver(SURROUND, 1), 3, square(SURROUND.width, "reflect")),
    person: createField(gridOver(SURROUND, SURROUND.width / PERSON_INPUT), 1, person),
    grain: measureGrain(photo, mesh),
  };
}
