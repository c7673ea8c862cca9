// How strongly an edit shows in an aligned picture, read from its landmarks and colours alone.
import { type Field, eachCell, luma, sample, valueAt } from "../../src/base/field";
import { centreOf, distance, pointOf } from "../../src/base/geometry";
import { EYES, INNER_LIPS, LEFT_SIDE, OUTER_LIPS, RIGHT_SIDE, cornersOfOpening } from "../../src/base/landmarks";
import { mean } from "../../src/base/maths";
import type { Mesh } from "../../src/base/mesh";
import { gapOf } from "../../src/edits/expression/openings";

export interface Aligned {
  rgb: Field;
  mesh: Mesh;
  /** The hair mask of the face's unedited redrawing. */
  hair: Field;
}

const width = (mesh: Mesh): number => distance(centreOf(mesh, LEFT_SIDE), centreOf(mesh, RIGHT_SIDE));

function lightnessAt({ rgb, mesh }: Aligned, points: number[]): number {
  const colour = new Float32Array(3);
  return mean(points.map((point) => (sample(rgb, ...pointOf(mesh, point), colour), luma(colour))));
}

const RIGHT_CHEEK = [50, 101, 118, 117, 123, 187, 205, 207];
const LEFT_CHEEK = [280, 330, 347, 346, 352, 411, 425, 427];

export const READINGS = {
  /** In radians, as the trainer measures it. */
  yaw({ mesh }: Aligned): number {
    const depth = (points: number[]): number => mean(points.map((point) => mesh[3 * point + 2]));
    const [right, left] = [
      [33, 133, ...RIGHT_SIDE],
      [263, 362, ...LEFT_SIDE],
    ];
    return Math.atan2(depth(left) - depth(right), distance(centreOf(mesh, left), centreOf(mesh, right)));
  },
  /** The mouth's width and opening, as a share of the face's width. */
  mouth({ mesh }: Aligned): number {
    const [first, second] = cornersOfOpening(OUTER_LIPS).map((point) => pointOf(mesh, point));
    return (distance(first, second) + gapOf(mesh, INNER_LIPS)) / width(mesh);
  },
  eyes: ({ mesh }: Aligned): number => mean(EYES.map((eye) => gapOf(mesh, eye))) / width(mesh),
  hairLightness({ rgb, hair }: Aligned): number {
    let [total, weights] = [0, 1];
    eachCell(rgb, (x, y, cell) => {
      const weight = valueAt(hair, x, y) ** 4;
      total += weight * luma(rgb.data, 3 * cell);
      weights += weight;
    });
    return total / weights;
  },
  /** The log ratio of the two cheeks. */
  sideLight: (picture: Aligned): number =>
    Math.log((lightnessAt(picture, LEFT_CHEEK) + 0.06) / (lightnessAt(picture, RIGHT_CHEEK) + 0.06)),
  skinLightness: (picture: Aligned): number => lightnessAt(picture, [...LEFT_CHEEK, ...RIGHT_CHEEK]),
};
