// Moves the photo's own landmarks as the model's mesh moves, which is more exact than the mesh itself.
import { centreOf, fitSimilarity, pointOf, pointsOf, transformMesh } from "../../base/geometry";
import {
  EYES,
  INNER_LIPS,
  MESH_POINTS,
  NOSE_TIP,
  type Opening,
  SKIN_POINTS,
  SKULL,
  outlineOf,
} from "../../base/landmarks";
import { mean, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import type { Model } from "../../confignet/model";
import { type Theta, filterTheta } from "../../confignet/parameters";
import { changesForSide } from "../../confignet/sides";
import { along } from "../shared/edges";

/** The mesh is a regression, and moves the mouth this much less than the generator does. */
const MOUTH_GAIN = 1.1;

const gapsOf = (mesh: Mesh, { upper, lower }: Opening): number[] =>
  upper.map((point, i) => mesh[3 * lower[i] + 1] - mesh[3 * point + 1]);

export const gapOf = (mesh: Mesh, opening: Opening): number => Math.max(0, mean(gapsOf(mesh, opening).slice(2, -2)));

/** Widens an opening by `amounts`, one for each of its columns. The skin near each edge goes along with it. */
function widen(
  mesh: Mesh,
  template: Mesh,
  opening: Opening,
  amounts: number[],
  upperShare: number,
  reach: number,
): void {
  const [upper, lower] = [pointsOf(template, opening.upper), pointsOf(template, opening.lower)];
  for (let point = 0; point < SKIN_POINTS; point++) {
    const [x, y] = pointOf(template, point);
    const above =
      opening.upper.includes(point) ||
      (!opening.lower.includes(point) && y < along(upper, x, (i) => (upper[i][1] + lower[i][1]) / 2));
    const edge = above ? upper : lower;
    const falloff = smoothstep(reach, 0.1 * reach, Math.abs(y - along(edge, x, (i) => edge[i][1])));
    mesh[3 * point + 1] += along(edge, x, (i) => amounts[i]) * falloff * (above ? -upperShare : 1 - upperShare);
  }
}

/** Closes `share` of an opening. */
function narrow(mesh: Mesh, template: Mesh, opening: Opening, share: number, upperShare: number, reach: number): void {
  const amounts = gapsOf(mesh, opening).map((gap) => -share * Math.max(0, gap));
  widen(mesh, template, opening, amounts, upperShare, reach);
}

/** The mesh's change for an edit, with the skull held still: the model's frame follows the eyes and mouth. */
function meshChange(model: Model, start: Theta, rest: Mesh, changed: Theta): Mesh {
  if (!Object.keys(changed).length) return new Float32Array(rest.length);
  const moved = model.mesh({ ...start, ...changed });
  return transformMesh(moved, fitSimilarity(pointsOf(moved, SKULL), pointsOf(rest, SKULL))).map(
    (value, i) => value - rest[i],
  );
}

/** Keeps lips and lids from crossing. */
function settleOpenings(moved: Mesh, from: Mesh, template: Mesh): Mesh {
  for (const opening of [...EYES, INNER_LIPS]) {
    const before = gapsOf(from, opening);
    const overlaps = gapsOf(moved, opening).map((gap, i) => Math.max(0, Math.min(0, before[i]) - gap));
    if (!overlaps.some(Boolean)) continue;
    if (opening === INNER_LIPS) widen(moved, template, opening, overlaps, 0.3, 30);
    else widen(moved, template, opening, overlaps, 0.85, 11);
  }
  return moved;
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
  const [build, mouth, gaze] = [/^head_shape/, /^expression\.(mouth|jaw)/, /^eye_rotation/].map((pattern) =>
    change(changed, pattern),
  );
  const [right, left] = EYES.map(({ side }) => change(changesForSide(start, changed, side), /^expression\.(eye|brow)/));
  const eyeY = centreOf(template, EYES.flatMap(outlineOf))[1];
  const [noseX, noseY] = pointOf(template, NOSE_TIP);

  // The frame follows the mouth down, and the mesh lets the nose go with it.
  const sag = Math.max(0, mouth[3 * NOSE_TIP + 1]);

  const moved = landmarks.slice();
  for (let point = 0; point < MESH_POINTS; point++) {
    const [x, y] = pointOf(template, point);
    const onLeft = smoothstep(noseX - 10, noseX + 10, x);
    const lower = smoothstep(eyeY - 4, eyeY + 22, y);
    const upper = smoothstep(noseY + 10, eyeY + 12, y);
    const nearEye = smoothstep(22, 10, Math.abs(y - eyeY));
    for (const at of [3 * point, 3 * point + 1]) {
      // Irises lie on the eyeballs, which only the gaze turns.
      moved[at] += build[at] + gaze[at] * nearEye;
      if (point < SKIN_POINTS)
        moved[at] +=
          MOUTH_GAIN * lower * (mouth[at] - (at % 3) * sag * smoothstep(eyeY, noseY, y)) +
          upper * (right[at] + onLeft * (left[at] - right[at]));
    }
  }
  for (const eye of EYES) {
    // The generator raises the lower lid more than the mesh knows.
    const id = `expression.eyeSquint${eye.side}`;
    const rise = 0.3 * Math.tanh(2.5 * Math.max(0, (changed[id] ?? start[id]) - start[id]));
    if (rise) narrow(moved, template, eye, rise, 0.35, 16);
  }
  // A mouth closes by the same share as the model's does, so that both shut together whatever their sizes.
  const [restGap, modelGap] = [rest, rest.map((value, i) => value + mouth[i])].map((mesh) => gapOf(mesh, INNER_LIPS));
  const closing = smoothstep(0.5, 0.9, (restGap - modelGap) / (restGap + 0.5));
  if (closing) narrow(moved, template, INNER_LIPS, closing, 0.3, 30);
  return settleOpenings(moved, landmarks, template);
}

/** Where the generator draws its landmarks after an edit, given where it drew them before. */
export function moveDrawnLandmarks(model: Model, template: Mesh, drawn: Mesh, start: Theta, changed: Theta): Mesh {
  const [before, after] = [model.mesh(start), model.mesh({ ...start, ...changed })];
  return settleOpenings(
    drawn.map((value, i) => value + after[i] - before[i]),
    drawn,
    template,
  );
}
