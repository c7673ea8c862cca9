// The eyes and the mouth: lids and lips slide over what lies behind them, and can uncover what the photo never saw.
import { type Field, createField, eachCell, gridOver, resample, sample } from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import { boundsOf, centreOf, distance, pointOf, pointsOf } from "../../base/geometry";
import { type Eye, INNER_LIPS, type Opening, outlineOf } from "../../base/landmarks";
import { clamp, mix, smoothstep } from "../../base/maths";
import { frameField } from "../../networks/frame";
import { PART, PEDESTAL, premultiplied } from "../layers";
import { edgesOf } from "../shared/edges";
import type { Drawing } from "../shared/photo-face";
import { flowsBetween, withRings } from "../shared/skin-mesh";
import { gapOf } from "./landmarks";
import type { Expression } from "./skin";
import { lipOverlap, shadeMouth } from "./teeth";

const STEP = 0.5;

/** A `PART` layer that holds the generator's picture of the opening, in the tone of the photo around it. */
function drawnPart(
  { skin, rgb, from, to }: Expression,
  opening: Opening,
  drawn: Drawing,
  margin: number,
  rim: number,
): Field {
  const bounds = boundsOf(pointsOf(to, outlineOf(opening)), margin);
  const coarse = gridOver(bounds, 2);
  const flows = flowsBetween(skin, coarse, withRings(to, from), [withRings(from), withRings(drawn.mesh)]);
  const edges = edgesOf(to, opening);
  const picture = frameField(drawn.frame);
  const [photo, generated, way] = [new Float32Array(3), new Float32Array(picture.channels), new Float32Array(4)];

  const tone = createField(coarse, 3);
  const around = new Float32Array(coarse.columns * coarse.rows);
  eachCell(coarse, (x, y, cell) => {
    sample(rgb, x + flows.data[4 * cell], y + flows.data[4 * cell + 1], photo);
    sample(picture, x + flows.data[4 * cell + 2], y + flows.data[4 * cell + 3], generated);
    for (let c = 0; c < 3; c++) tone.data[3 * cell + c] = Math.log((photo[c] + PEDESTAL) / (generated[c] + PEDESTAL));
    around[cell] = smoothstep(rim, rim + 2, -edges.depth(x, y));
  });
  const grid = gridOver(boundsOf(pointsOf(to, outlineOf(opening)), 4), STEP);
  const gains = resample(weightedBlur(tone, around, 6), grid).data;

  // The mesh's small errors would crease the generator's picture, so its flow is smoothed.
  const smoothFlows = blur(flows, 2);
  const colours = createField(grid, 3);
  const inside = opening === INNER_LIPS;
  const look = (x: number, y: number): Float32Array => {
    sample(smoothFlows, x, y, way);
    sample(picture, x + way[2], y + way[3], generated);
    return generated;
  };
  // The generator's own soft lips are kept out of the opening, so that the edge is the photo's sharp one.
  const [above, below] = [inside ? lipOverlap(look, edges) : 0.9, 0.9];
  eachCell(grid, (x, y, cell) => {
    const [top, bottom] = [edges.top(x), edges.bottom(x)];
    const down = clamp((y - top) / (bottom - top + 1e-3), 0, 1);
    look(x, y + smoothstep(2, 6, bottom - top) * mix(above, -below, down));
    for (let c = 0; c < 3; c++) colours.data[3 * cell + c] = generated[c];
  });
  const soft = blur(colours, 1).data;
  const part = createField(grid, PART.channels);
  eachCell(grid, (x, y, cell) => {
    // Teeth take the lips' brightness, but not their colour.
    const grey = (gains[3 * cell] + gains[3 * cell + 1] + gains[3 * cell + 2]) / 3;
    const neutral = inside ? smoothstep(-1, 1, edges.depth(x, y)) : 0;
    for (let c = 0; c < 3; c++) {
      const sharp = colours.data[3 * cell + c] + 0.9 * (colours.data[3 * cell + c] - soft[3 * cell + c]);
      const gain = mix(gains[3 * cell + c], 0.6 * Math.min(grey, 0.05), neutral);
      part.data[cell * PART.channels + PART.colour + c] = clamp((sharp + PEDESTAL) * Math.exp(gain) - PEDESTAL, 0, 1);
    }
  });
  if (inside) shadeMouth(part, edges);
  return part;
}

const emptyPart = ({ to }: Expression, opening: Opening): Field =>
  createField(gridOver(boundsOf(pointsOf(to, outlineOf(opening)), 3), STEP), PART.channels);

function mostMotion({ from, to }: Expression, points: number[]): number {
  return Math.max(...points.map((point) => distance(pointOf(from, point), pointOf(to, point))));
}

export function mouthLayer(expression: Expression): Field | undefined {
  const { from, to, drawn } = expression;
  const motion = mostMotion(expression, outlineOf(INNER_LIPS));
  if (motion < 1e-3) return undefined;
  const [before, after] = [from, to].map((mesh) => edgesOf(mesh, INNER_LIPS));
  const [oldGap, newGap] = [from, to].map((mesh) => gapOf(mesh, INNER_LIPS));
  // The photo's own teeth serve until they would be stretched too far.
  const opened = smoothstep(0.3 * oldGap + 0.3, 0.55 * oldGap + 1.8, newGap - oldGap);
  const shut = smoothstep(2.5, 0.8, newGap) * smoothstep(0.3, 2.5, oldGap - newGap);
  const part =
    !opened && !shut ? emptyPart(expression, INNER_LIPS) : drawnPart(expression, INNER_LIPS, drawn[0], 10, 2);
  eachCell(part, (x, y, cell) => {
    const at = cell * PART.channels;
    const depth = after.depth(x, y);
    part.data[at + PART.generatedAlpha] = Math.max(
      opened * smoothstep(-0.9, 0, depth),
      shut * smoothstep(-3.4, -1.6, depth),
    );
    // The upper lip shades the teeth, and where the lips meet they leave a dark line.
    const shadow =
      0.45 * opened * smoothstep(1.4, -0.4, y - after.top(x)) +
      0.45 * shut * smoothstep(1.1, 0, -depth) * smoothstep(3, 0, after.beyond(x));
    for (let c = 0; c < 3; c++) part.data[at + PART.colour + c] *= 1 - shadow * (c ? 1 : 0.8);
    if (depth < -2) return;
    // Teeth keep their size: they hang from the skull, and are stretched only when the photo has no more of them.
    const sourceX = mix(before.left, before.right, (x - after.left) / (after.right - after.left));
    const [top, height] = [before.top(sourceX), before.bottom(sourceX) - before.top(sourceX)];
    const newHeight = Math.max(after.bottom(x) - after.top(x), 1e-3);
    const hidden = clamp(after.top(x) - top, 0, Math.max(0, height - newHeight));
    part.data[at + PART.flow] = sourceX - x;
    part.data[at + PART.flow + 1] = top + hidden + (y - after.top(x)) * clamp(height / newHeight, 0, 1) - y;
    part.data[at + PART.photoAlpha] = smoothstep(0, 0.8, depth) * smoothstep(0, 1, motion);
  });
  return premultiplied(part);
}

export function eyeLayer(expression: Expression, eye: Eye, drawn: Drawing): Field | undefined {
  const { from, to } = expression;
  const motion = mostMotion(expression, [...outlineOf(eye), eye.iris[0]]);
  if (motion < 1e-3) return undefined;
  const [before, after] = [from, to].map((mesh) => edgesOf(mesh, eye));
  const [oldGap, newGap] = [from, to].map((mesh) => gapOf(mesh, eye));

  const opened = smoothstep(0.6 * oldGap + 0.3, oldGap + 1.5, newGap - oldGap);
  const [oldIris, newIris] = [from, to].map((mesh) => centreOf(mesh, eye.iris));
  const radius = distance(pointOf(from, eye.iris[1]), pointOf(from, eye.iris[3])) / 2;
  const part = !opened ? emptyPart(expression, eye) : drawnPart(expression, eye, drawn, 14, 5);
  eachCell(part, (x, y, cell) => {
    const at = cell * PART.channels;
    const depth = after.depth(x, y);
    part.data[at + PART.generatedAlpha] = opened * smoothstep(-4, -1, depth);
    if (depth < -2) return;
    // The iris slides whole, and the white on either side gives way.
    const [corner, oldCorner] = x < newIris[0] ? [after.left, before.left] : [after.right, before.right];
    const toCorner = clamp(
      (Math.abs(x - newIris[0]) - radius) / Math.max(Math.abs(corner - newIris[0]) - radius, 1),
      0,
      1,
    );
    const sourceX = x + mix(oldIris[0] - newIris[0], oldCorner - corner, toCorner);
    const [top, bottom] = [before.top(sourceX), before.bottom(sourceX)];
    const inset = Math.min(0.6 * smoothstep(0, 1, motion), (bottom - top) / 2);
    const sourceY = clamp(y + (oldIris[1] - newIris[1]) * (1 - toCorner), top + inset, bottom - inset);
    part.data[at + PART.flow] = sourceX - x;
    part.data[at + PART.flow + 1] = sourceY - y;
    part.data[at + PART.photoAlpha] = smoothstep(0, 1, depth) * smoothstep(0, 1, motion);
  });
  return premultiplied(part);
}
