// Moves the photo's own landmarks as the model's mesh moves, which is more exact than the mesh itself.
import { centreOf, distance, fitSimilarity, pointOf, pointsOf, transformMesh } from "../../base/geometry";
import {
  EYES,
  type Eye,
  INNER_LIPS,
  MESH_POINTS,
  NOSE_BASE,
  NOSE_TIP,
  type Opening,
  SKIN_POINTS,
  SKULL,
  cornersOfOpening,
  outlineOf,
} from "../../base/landmarks";
import { clamp, mean, mix, smoothstep, sum } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import type { Model } from "../../confignet/model";
import { type Theta, filterTheta } from "../../confignet/parameters";
import { changesForSide } from "../../confignet/sides";
import { along } from "../shared/edges";
import { GAZE, GAZE_TRAVEL } from "./eyes/gaze";

/** How far parted lips take the shape of arcs, and the power of the upper arc and of the lower. */
const STRAIGHTENING = 0.85;
const LIP_TAPER = [0.85, 1];
/** The blink at which the generator's eyes are shut. */
const SHUT = 0.8;
/** Beside real pairs of photos, the mesh lifts a smiling mouth by this share more than it lifts the nose. */
const SMILE_EXCESS = 0.45;
/** The most that a squint narrows an eye beyond what the mesh does. */
const SQUINT = 0.16;
/** The farthest that a lower lid drops. The mesh's goes on until the eye bulges. */
const LOWER_LID_DROP = 0.6;
/** How far from its edge a closing lid takes the skin along, and the upper lid's share of the way. */
const LID = { reach: 8.5, upperShare: 0.92 };

const gapsOf = (mesh: Mesh, { upper, lower }: Opening): number[] =>
  upper.map((point, i) => mesh[3 * lower[i] + 1] - mesh[3 * point + 1]);

export const gapOf = (mesh: Mesh, opening: Opening): number => Math.max(0, mean(gapsOf(mesh, opening).slice(2, -2)));

export const mostMotion = (from: Mesh, to: Mesh, points: number[]): number =>
  Math.max(...points.map((point) => distance(pointOf(from, point), pointOf(to, point))));

/** How far an eye has closed from its start, from 0 to 1. */
function closingOf(eye: Eye, start: Theta, changed: Theta): number {
  const id = `expression.eyeBlink${eye.side}`;
  const share = clamp(((changed[id] ?? start[id]) - start[id]) / Math.max(SHUT - start[id], 0.15), 0, 1);
  // The generator's lids fall faster at first.
  return share + 0.2 * share * (1 - share);
}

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

/** Closed lips meet in a wavy line. As they part, their edges straighten into arcs that taper towards the corners. */
function stretchLips(moved: Mesh, from: Mesh, template: Mesh): void {
  const gap = gapOf(moved, INNER_LIPS);
  const parted = smoothstep(0, 5, gap - gapOf(from, INNER_LIPS)) * smoothstep(6, 1, gapOf(from, INNER_LIPS));
  if (!parted) return;
  const [[left, leftY], [right, rightY]] = pointsOf(moved, cornersOfOpening(INNER_LIPS));
  const middle = moved[3 * INNER_LIPS.upper[5]];
  [INNER_LIPS.upper, INNER_LIPS.lower].forEach((edge, lower) => {
    const points = pointsOf(moved, edge);
    const chord = points.map(([x]) => mix(leftY, rightY, clamp((x - left) / (right - left), 0, 1)));
    const arc = points.map(
      ([x]) => Math.max(0, 1 - ((x - middle) / ((x < middle ? left : right) - middle)) ** 2) ** LIP_TAPER[lower],
    );
    const height = sum(points.map(([, y], i) => (y - chord[i]) * arc[i])) / sum(arc.map((value) => value * value));
    const shifts = points.map(([, y], i) => STRAIGHTENING * parted * (chord[i] + height * arc[i] - y));
    widen(
      moved,
      template,
      INNER_LIPS,
      shifts.map((shift) => (lower ? shift : -shift)),
      1 - lower,
      10,
    );
  });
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
  const [build, mouth, gaze] = [/^head_shape/, /^expression\.(mouth|jaw)/, /^eye_rotation\.vertical/].map((pattern) =>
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
  const turn = GAZE.map((id, axis) => GAZE_TRAVEL[axis] * ((changed[id] ?? start[id]) - start[id]));

  const moved = landmarks.slice();
  for (let point = 0; point < MESH_POINTS; point++) {
    const [x, y] = pointOf(template, point);
    const onLeft = smoothstep(noseX - 10, noseX + 10, x);
    const lower = smoothstep(eyeY - 4, eyeY + 22, y);
    const upper = smoothstep(noseY + 10, eyeY + 12, y);
    const nearEye = smoothstep(22, 10, Math.abs(y - eyeY));
    for (const at of [3 * point, 3 * point + 1]) {
      // Irises lie on the eyeballs, which only the gaze turns.
      moved[at] += build[at];
      if (point >= SKIN_POINTS) moved[at] += turn[at % 3];
      else
        moved[at] +=
          gaze[at] * nearEye +
          lower *
            (mouth[at] - (at % 3) * (sag * smoothstep(eyeY, noseY, y) + excess * smoothstep(noseY, noseY + 20, y))) +
          upper * (right[at] + onLeft * (left[at] - right[at]));
    }
  }
  for (const eye of EYES) {
    const drops = eye.lower.map((point) => moved[3 * point + 1] - landmarks[3 * point + 1] - build[3 * point + 1]);
    const limit = LOWER_LID_DROP + Math.max(0, turn[1]);
    widen(
      moved,
      template,
      eye,
      drops.map((drop) => Math.min(0, limit - drop)),
      0,
      16,
    );
    // The generator raises the lower lid more than the mesh knows.
    const id = `expression.eyeSquint${eye.side}`;
    const rise = SQUINT * Math.tanh(2.5 * Math.max(0, (changed[id] ?? start[id]) - start[id]));
    if (rise) narrow(moved, template, eye, rise, 0.35, 16);
    const closing = closingOf(eye, start, changed);
    if (closing) narrow(moved, template, eye, closing, LID.upperShare, LID.reach);
  }
  // A mouth closes by the same share as the model's does, so that both shut together whatever their sizes.
  const [restGap, modelGap] = [rest, rest.map((value, i) => value + mouth[i])].map((mesh) => gapOf(mesh, INNER_LIPS));
  const closing = smoothstep(0.4, 0.72, (restGap - modelGap) / (restGap + 0.5));
  if (closing) narrow(moved, template, INNER_LIPS, closing, 0.5, 13);
  stretchLips(moved, landmarks, template);
  return settleOpenings(moved, landmarks, template);
}
