import { type Field, createField, eachCell, gridOver, luma, resample, scalarField, valueAt } from "../../base/field";
import { blur, nearestMarked, weightedBlur } from "../../base/filters";
import { boundsOf, distance, pointOf, pointsOf } from "../../base/geometry";
import { OUTER_LIPS, SKIN_POINTS } from "../../base/landmarks";
import { mix, range, smoothstep } from "../../base/maths";
import { memoizeWeakly } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import type { Theta } from "../../confignet/parameters";
import { classMask } from "../../vision/parsing";
import { SKIN } from "../layers";
import { onCheeks } from "../shared/cheeks";
import type { PhotoFace } from "../shared/photo-face";
import { withRings } from "../shared/skin-mesh";
import { smileShading } from "./shading";

/** How far past the face's outline its motion reaches, and the blur with which it is carried there. */
const REACH = 30;
const OUTLINE_BLUR = 3;
/** The cells of the flow beyond the face. */
const COARSE_STEP = 3;

/** Skin that is nearly white lies on the flat top of the photo's tone curve, where a fold shows this much. */
const PALE_SKIN = { from: 0.62, to: 0.88, contrast: 0.42 };

/** 1 on skin and beard, away from the outline: on a turned head the far fold lies behind the cheek. */
const bareOf = memoizeWeakly(({ classes }: PhotoFace): Field => {
  const near = blur(classMask(classes(), "background", "hair", "clothes"), 3);
  return scalarField(near, (_x, _y, cell) => smoothstep(0.3, 0.03, near.data[cell]));
});

/** 1 on and near the clothes under the face, away from anything that covers it. */
const collarOf = memoizeWeakly(({ classes, aligned: { mesh } }: PhotoFace): Field => {
  const [near, covered] = [
    blur(classMask(classes(), "clothes"), 14),
    blur(classMask(classes(), "cover", "headwear"), 8),
  ];
  const [, lipY] = pointOf(mesh, OUTER_LIPS.lower[5]);
  return scalarField(
    near,
    (_x, y, cell) =>
      smoothstep(0, 0.03, near.data[cell]) * smoothstep(0.1, 0.02, covered.data[cell]) * smoothstep(lipY - 25, lipY, y),
  );
});

/** The `SKIN` layer that takes the landmarks `from` to `to`, or undefined if nothing moves. */
export function skinLayer(face: PhotoFace, theta: Theta, from: Mesh, to: Mesh): Field | undefined {
  const { faceTriangles } = face.skin;
  const moving = range(SKIN_POINTS).filter((i) => distance(pointOf(from, i), pointOf(to, i)) > 1e-4);
  if (!moving.length) return undefined;
  const bounds = boundsOf(pointsOf(to, moving), REACH);
  const ways = Float32Array.from(
    range(SKIN_POINTS).flatMap((i) => [from[3 * i] - to[3 * i], from[3 * i + 1] - to[3 * i + 1]]),
  );
  const [flow, coarse] = [1, COARSE_STEP].map((step) => createField(gridOver(bounds, step), 2));
  rasterise(flow, to, faceTriangles, ways);

  // On a turned head the mesh's edge is hidden behind the cheek, so the motion is carried on from what shows.
  const onFace = rasterise(coarse, to, faceTriangles, ways).map((depth) => Number(depth < Infinity));
  const beyond = weightedBlur(coarse, onFace, OUTLINE_BLUR);
  const gaps = nearestMarked(coarse, (cell) => onFace[cell] > 0).distance.data;
  beyond.data.forEach((value, at) => (beyond.data[at] = value * smoothstep(REACH - COARSE_STEP, 0, gaps[at >> 1])));
  const [outer, inside] = [beyond, blur(createField(coarse, 1, onFace), COARSE_STEP, 1)].map(
    (field) => resample(field, flow).data,
  );

  const shade = smileShading(face.skin, flow, withRings(to, from), face.start, theta).data;
  const [layer, { pliable }] = [createField(flow, SKIN.channels), face.head()];
  const collar = collarOf(face);
  const contrast = mix(
    1,
    PALE_SKIN.contrast,
    smoothstep(PALE_SKIN.from, PALE_SKIN.to, luma(onCheeks(face.aligned.rgb, from))),
  );
  eachCell(layer, (x, y, cell) => {
    const own = smoothstep(0.7, 1, inside[cell]);
    const dx = mix(outer[2 * cell], flow.data[2 * cell], own),
      dy = mix(outer[2 * cell + 1], flow.data[2 * cell + 1], own);
    if (!dx && !dy) return;
    // A chin that drops pushes a collar down, since holding the collar still would dent the chin.
    const share = Math.max(valueAt(pliable, x, y), valueAt(pliable, x + dx, y + dy) * valueAt(collar, x, y));
    layer.data[cell * SKIN.channels + SKIN.flow] = share * dx;
    layer.data[cell * SKIN.channels + SKIN.flow + 1] = share * dy;
    layer.data[cell * SKIN.channels + SKIN.shade] =
      shade[cell] && share * contrast * shade[cell] * valueAt(bareOf(face), x + dx, y + dy);
  });
  return layer;
}
