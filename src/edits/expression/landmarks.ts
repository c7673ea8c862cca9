// Moves the photo's own landmarks as the model's mesh moves, which is more exact than the mesh itself.
import { mapValues } from "es-toolkit";
import { centreOf, fitSimilarity, pointOf, pointsOf, transformMesh } from "../../base/geometry";
import {
  EYES,
  INNER_LIPS,
  MESH_POINTS,
  NOSE_BASE,
  NOSE_TIP,
  SKIN_POINTS,
  SKULL,
  outlineOf,
} from "../../base/landmarks";
import { mean, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import type { Model } from "../../confignet/model";
import { type Theta, filterTheta } from "../../confignet/parameters";
import { changesForSide } from "../../confignet/sides";
import { both } from "../dials";
import { irisShift } from "./eyes/gaze";
import { shapeLids } from "./eyes/lids";
import { type ModelGaps, shapeLips } from "./mouth/shape";
import { gapOf } from "./openings";

export const OF_MOUTH = /^expression\.(mouth|jaw)/;

/** Beside real pairs of photos, the mesh lifts a smiling mouth by this share more than it lifts the nose. */
const SMILE_EXCESS = 0.45;

/** The mesh's change for an edit, with the skull held still: the model's frame follows the eyes and mouth. */
function meshChange(model: Model, start: Theta, rest: Mesh, changed: Theta): Mesh {
  if (!Object.keys(changed).length) return new Float32Array(rest.length);
  const moved = model.mesh({ ...start, ...changed });
  return transformMesh(moved, fitSimilarity(pointsOf(moved, SKULL), pointsOf(rest, SKULL))).map(
    (value, i) => value - rest[i],
  );
}

/** Each group of parameters moves only its own part of the face, since the model lets them leak. */
export function moveLandmarks(model: Model, template: Mesh, landmarks: Mesh, start: Theta, changed: Theta): Mesh {
  const rest = model.mesh(start);
  const change = (theta: Theta, pattern: RegExp): Mesh =>
    meshChange(
      model,
      start,
      rest,
      filterTheta(theta, (id) => pattern.test(id)),
    );
  const [build, mouth, gaze] = [/^head_shape/, OF_MOUTH, /^eye_rotation\.vertical/].map((pattern) =>
    change(changed, pattern),
  );
  // The mesh's lids never meet, so they are closed afterwards.
  const unclosed = filterTheta(changed, (id) => !id.includes("eyeBlink") || changed[id] < start[id]);
  const [right, left] = EYES.map(({ side }) =>
    change(changesForSide(start, unclosed, side), /^expression\.(eye|brow)/),
  );
  const eyeY = centreOf(template, EYES.flatMap(outlineOf))[1];
  const [noseX, noseY] = pointOf(template, NOSE_TIP);

  // The frame follows the mouth up and down, and the mesh lets the nose go with it.
  const sag = mouth[3 * NOSE_BASE + 1];
  const excess = SMILE_EXCESS * Math.min(0, sag);
  const turn = irisShift(landmarks, start, changed);

  const still = landmarks.map((value, at) => (at % 3 < 2 ? value + build[at] : value));
  const moved = still.slice();
  for (let point = 0; point < MESH_POINTS; point++) {
    const [x, y] = pointOf(template, point);
    const onLeft = smoothstep(noseX - 10, noseX + 10, x);
    const lower = smoothstep(eyeY - 4, eyeY + 22, y);
    const upper = smoothstep(noseY + 10, eyeY + 12, y);
    const nearEye = smoothstep(22, 10, Math.abs(y - eyeY));
    for (const at of [3 * point, 3 * point + 1]) {
      // Irises lie on the eyeballs, which only the gaze turns.
      if (point >= SKIN_POINTS) moved[at] += turn[at % 3];
      else
        moved[at] +=
          gaze[at] * nearEye +
          lower *
            (mouth[at] - (at % 3) * (sag * smoothstep(eyeY, noseY, y) + excess * smoothstep(noseY, noseY + 20, y))) +
          upper * (right[at] + onLeft * (left[at] - right[at]));
    }
  }
  for (const eye of EYES) shapeLids(moved, still, template, eye, start, changed);
  const relaxed = mapValues(
    filterTheta(start, (id) => OF_MOUTH.test(id)),
    () => 0,
  );
  const gap = (mesh: Mesh): number => gapOf(mesh, INNER_LIPS);
  const gaps: ModelGaps = [
    gap(model.mesh({ ...start, ...relaxed })),
    gap(rest),
    gap(rest.map((value, at) => value + mouth[at])),
  ];
  const smile = mean(Object.keys(both("mouthSmile", 0)).map((id) => (changed[id] ?? start[id]) - start[id]));
  shapeLips(moved, still, template, gaps, smile);
  return moved;
}
