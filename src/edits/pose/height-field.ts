import { type Field, createField, eachCell, gridOver, rectOf, resample, scalarField, valueAt } from "../../base/field";
import { blur, nearestMarked } from "../../base/filters";
import { type Point, boundsOf, centreOf } from "../../base/geometry";
import { LEFT_SIDE, RIGHT_SIDE } from "../../base/landmarks";
import { clamp, mean, range, smoothstep, sum } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import { rotationRows } from "../../networks/plan";
import { POSE } from "../layers";
import { HEAD_GRID, type Head } from "../shared/head";

/** Hair thinner than this moves with the face; thicker than that, only its inner part rounds off. */
const THICKNESS = { least: 26, most: 70 };
/** The head carries this much background with it, then fades into the still background. */
const MARGIN = { solid: 3.5, gone: 9 };
/** The neck, around which the head rolls, lies this far below the ears. */
const NECK_DROP = 55;
/** The skull's outline is a little in front of the ears' points. */
const OUTLINE_AHEAD = 10;

/** The landmark network flattens faces. With this, a turn measures as much as it does in the generator's picture. */
const DEPTH_GAIN = 1.22;

const EARS = [...LEFT_SIDE, ...RIGHT_SIDE];

export const headPivot = (mesh: Mesh): Point => centreOf(mesh, EARS);

export const outlineDepth = (mesh: Mesh): number => mean(EARS.map((point) => mesh[3 * point + 2])) - OUTLINE_AHEAD;

/** Where a point of the head goes, given its height in front of the outline. */
export function turning([pivotX, pivotY]: Point, from: number[], to: number[], roll: number) {
  const [before, after] = [rotationRows(from), rotationRows(to)];
  const [across, down] = range(2).map((i) => range(3).map((j) => sum(range(3).map((k) => after[k][i] * before[k][j]))));
  const [cos, sin] = [Math.cos(roll), Math.sin(roll)];
  return (x: number, y: number, height: number): Point => {
    const u = across[0] * (x - pivotX) + across[1] * (y - pivotY) - across[2] * height * DEPTH_GAIN;
    const v = down[0] * (x - pivotX) + down[1] * (y - pivotY) - down[2] * height * DEPTH_GAIN - NECK_DROP;
    return [pivotX + cos * u - sin * v, pivotY + NECK_DROP + sin * u + cos * v];
  };
}

/** The head as a height field: a grid of vertices that can turn in front of a still background. */
export interface HeightField {
  /** Height towards the camera, and share of the motion, for each vertex. */
  vertices: Field;
  triangles: Uint32Array;
  /** How much of each place belongs to the head's layer. */
  cover: Field;
  pivot: Point;
}

export function buildHeightField({ faceDepth, fromFace, head: person, follow }: Head, mesh: Mesh): HeightField {
  const outline = outlineDepth(mesh);
  const fromBackground = nearestMarked(person, (cell) => person.data[cell] < 0.5).distance.data;
  const heights = scalarField(HEAD_GRID, (_x, _y, cell) => {
    const gap = fromFace.distance.data[cell];
    const edge = Math.max(0, outline - faceDepth[fromFace.cell[cell]]);
    const thickness = clamp(gap + fromBackground[cell], THICKNESS.least, THICKNESS.most);
    return edge * Math.max(0, 1 - (gap / thickness) ** 1.5);
  });
  // The nose must stay crisp. Towards the face's edge the depth falls too steeply to trust, and would dent the cheek.
  const [fine, broad] = [blur(heights, 2.5).data, blur(heights, 8, 3).data];
  const fromEdge = nearestMarked(person, (cell) => faceDepth[cell] === Infinity).distance.data;
  const both = createField(HEAD_GRID, 2);
  const moving: Point[] = [];
  eachCell(HEAD_GRID, (x, y, cell) => {
    const outside = smoothstep(26, 8, fromEdge[cell]);
    both.data.set([fine[cell] + outside * (broad[cell] - fine[cell]), follow.data[cell]], 2 * cell);
    if (follow.data[cell] > 0 && cell % 3 === 0) moving.push([x, y]);
  });
  const vertices = resample(both, gridOver(boundsOf(moving, 12), 4));
  const { columns, rows } = vertices;
  const triangles = range((columns - 1) * (rows - 1)).flatMap((square) => {
    const at = square + Math.floor(square / (columns - 1));
    return [at, at + 1, at + columns, at + 1, at + columns + 1, at + columns];
  });

  const fromPerson = nearestMarked(person, (cell) => person.data[cell] > 0.25).distance;
  const cover = blur(
    scalarField(HEAD_GRID, (_x, _y, cell) => smoothstep(MARGIN.gone, MARGIN.solid, fromPerson.data[cell])),
    1,
    1,
  );
  return { vertices, triangles: new Uint32Array(triangles), cover, pivot: headPivot(mesh) };
}

/** The `POSE` layer for a head that turns from one yaw and pitch to another, then rolls. */
export function poseLayer(heightField: HeightField, from: number[], to: number[], roll: number): Field {
  const { vertices: rest, pivot } = heightField;
  const turn = turning(pivot, from, to, roll);
  const moved = new Float32Array(3 * rest.columns * rest.rows);
  const flows = new Float32Array(2 * rest.columns * rest.rows);
  eachCell(rest, (x, y, vertex) => {
    const height = rest.data[2 * vertex],
      share = rest.data[2 * vertex + 1];
    const [turnedX, turnedY] = turn(x, y, height);
    const dx = share * (turnedX - x),
      dy = share * (turnedY - y);
    moved[3 * vertex] = x + dx;
    moved[3 * vertex + 1] = y + dy;
    moved[3 * vertex + 2] = -height * share;
    flows[2 * vertex] = -dx;
    flows[2 * vertex + 1] = -dy;
  });
  const folded = createField(gridOver(rectOf(rest), 2), 2);
  rasterise(folded, moved, heightField.triangles, flows);
  // Where the cheek passes in front of the ear, the flow jumps, and would show the grid's steps.
  const flow = blur(folded, 2);

  const layer = createField(flow, POSE.channels);
  eachCell(layer, (x, y, cell) => {
    const at = cell * POSE.channels;
    const dx = flow.data[2 * cell],
      dy = flow.data[2 * cell + 1];
    if (Math.abs(dx) + Math.abs(dy) < 1e-6) return void (layer.data[at + POSE.cover] = 1);
    layer.data[at + POSE.flow] = dx;
    layer.data[at + POSE.flow + 1] = dy;
    // Where the head was and is no more, the background beside it comes along, whole, with its grain and its lines.
    layer.data[at + POSE.cover] = Math.max(
      valueAt(heightField.cover, x + dx, y + dy),
      valueAt(heightField.cover, x, y),
    );
  });
  return layer;
}
