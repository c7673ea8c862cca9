import { squareAt, transformMesh } from "../base/geometry";
import { EYES, LEFT_EYE, MESH_POINTS, REFINED, RIGHT_EYE } from "../base/landmarks";
import { mean } from "../base/maths";
import type { Mesh } from "../base/mesh";
import type { Pyramid } from "../image/pyramid";
import { type FaceBox, boxOf } from "./box";
import { type Network, run } from "./networks";

const INPUT = 192;
/** The network wants this much picture around the face. */
const MARGIN = 1.5;

export interface Landmarks {
  mesh: Mesh;
  /** The logit that this is a face. */
  presence: number;
}

// The network names sides as the image has them.
const HEADS = {
  output_lips: REFINED.lips,
  "output_left_eye:0": REFINED.rightEye,
  "output_right_eye:0": REFINED.leftEye,
  "output_left_iris:0": RIGHT_EYE.iris,
  "output_right_iris:0": LEFT_EYE.iris,
};

export function findLandmarks(network: Network, photo: Pyramid, { centre, side, angle }: FaceBox): Landmarks {
  const toPhoto = squareAt(centre, side * MARGIN, angle, INPUT);
  const outputs = ["output_mesh_identity", "conv_faceflag", ...Object.keys(HEADS)];
  const [coarse, [presence], ...heads] = run(network, photo.sample(toPhoto, INPUT, "blank"), outputs);
  const mesh = new Float32Array(3 * MESH_POINTS);
  mesh.set(coarse);
  Object.values(HEADS).forEach((points, head) =>
    points.forEach((point, i) => mesh.set(heads[head].subarray(2 * i, 2 * i + 2), 3 * point)),
  );
  for (const { iris, upper } of EYES)
    for (const point of iris) mesh[3 * point + 2] = mean(upper.map((i) => mesh[3 * i + 2]));
  return { mesh: transformMesh(mesh, toPhoto), presence };
}

/** Looks again from slightly different crops and averages: each look is off by a pixel of its own. */
export function steadyLandmarks(network: Network, photo: Pyramid, rough: Mesh): Mesh {
  const box = boxOf(rough);
  const looks = [
    [0.92, 0.04],
    [1, -0.05],
    [1.08, 0.01],
  ].map(
    ([zoom, turn]) => findLandmarks(network, photo, { ...box, side: box.side * zoom, angle: box.angle + turn }).mesh,
  );
  return rough.map((_, i) => mean(looks.map((look) => look[i])));
}
