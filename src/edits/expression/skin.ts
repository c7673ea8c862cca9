import { type Field, createField, eachCell, gridOver, resample, valueAt } from "../../base/field";
import { blur, nearestMarked, weightedBlur } from "../../base/filters";
import { boundsOf, distance, pointOf, pointsOf } from "../../base/geometry";
import { SKIN_POINTS } from "../../base/landmarks";
import { mix, range, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import type { Theta } from "../../confignet/parameters";
import { SKIN } from "../layers";
import type { PhotoFace } from "../shared/photo-face";
import { withRings } from "../shared/skin-mesh";
import { smileShading } from "./shading";

/** How far past the face's outline its motion reaches, and the blur with which it is carried there. */
const REACH = 30;
const OUTLINE_BLUR = 3;
/** The cells of the flow beyond the face. */
const COARSE_STEP = 3;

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
  eachCell(layer, (x, y, cell) => {
    const [share, own] = [valueAt(pliable, x, y), smoothstep(0.7, 1, inside[cell])];
    for (let axis = 0; axis < 2; axis++)
      layer.data[cell * SKIN.channels + SKIN.flow + axis] =
        share * mix(outer[2 * cell + axis], flow.data[2 * cell + axis], own);
    layer.data[cell * SKIN.channels + SKIN.shade] = share * shade[cell];
  });
  return layer;
}
