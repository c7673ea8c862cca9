// Layers over a generated picture, for what the generator cannot do or has not drawn yet.
import { FRAME_RECT, type Field, createField, eachCell, gridOver, sample } from "../base/field";
import { type Similarity, apply, centreOf, invert, squareAt } from "../base/geometry";
import { type Eye, outlineOf } from "../base/landmarks";
import { smoothstep } from "../base/maths";
import { FRAME, type Mesh } from "../base/mesh";
import { PART, POSE, SKIN, premultiplied } from "../edits/layers";
import { type SkinMesh, flowsBetween, withRings } from "../edits/shared/skin-mesh";
import { type Frame, frameField } from "../networks/frame";

/** Turns the frame about its centre, and enlarges it by half of what would hide its corners; the rest is mirrored. */
export function rolling(roll: number): Similarity {
  const zoom = (1 + Math.abs(Math.cos(roll)) + Math.abs(Math.sin(roll))) / 2;
  return squareAt([FRAME / 2, FRAME / 2], FRAME * zoom, roll, FRAME);
}

export function rollLayer(roll: number): Field {
  const back = invert(rolling(roll));
  const layer = createField(
    gridOver({ x: -FRAME / 2, y: -FRAME / 2, width: 2 * FRAME, height: 2 * FRAME }, FRAME),
    POSE.channels,
  );
  eachCell(layer, (x, y, cell) => {
    const [u, v] = apply(back, [x, y]);
    layer.data.set([u - x, v - y], cell * POSE.channels + POSE.flow);
    layer.data[cell * POSE.channels + POSE.cover] = 1;
  });
  return layer;
}

/** Lays one eye of `frame`, whose mesh is `from`, over a picture whose mesh is `to`. */
export function eyeSwapLayer(eye: Eye, frame: Frame, from: Mesh, to: Mesh): Field {
  const corners = [eye.upper[0], eye.upper[eye.upper.length - 1], ...eye.lower];
  const [[fromX, fromY], [toX, toY]] = [from, to].map((mesh) => centreOf(mesh, corners));
  const [centreX, centreY] = centreOf(to, outlineOf(eye));
  const [width, height] = [29, 21];
  const bounds = {
    x: Math.round(centreX) - width,
    y: Math.round(centreY) - height - 2,
    width: 2 * width,
    height: 2 * height,
  };
  const layer = createField(gridOver(bounds, FRAME / frame.size), PART.channels);
  const picture = frameField(frame);
  const colour = new Float32Array(picture.channels);
  // Whole pixels, so that the eye stays sharp.
  const [dx, dy] = [Math.round(fromX - toX), Math.round(fromY - toY)];
  eachCell(layer, (x, y, cell) => {
    sample(picture, x + dx, y + dy, colour);
    layer.data.set(colour.subarray(0, 3), cell * PART.channels + PART.colour);
    const radius = Math.hypot((x - bounds.x) / width - 1, (y - bounds.y) / height - 1);
    layer.data[cell * PART.channels + PART.generatedAlpha] = smoothstep(0.97, 0.62, radius);
  });
  return premultiplied(layer);
}

/** Bends the last frame towards the next while that is being drawn. */
export function previewLayer(skin: SkinMesh, from: Mesh, to: Mesh): Field {
  const flows = flowsBetween(skin, gridOver(FRAME_RECT, 2), withRings(to, from), [withRings(from)]);
  const layer = createField(flows, SKIN.channels);
  for (let cell = 0; cell < flows.data.length / 2; cell++) {
    for (const axis of [0, 1]) layer.data[cell * SKIN.channels + SKIN.flow + axis] = flows.data[2 * cell + axis];
  }
  return layer;
}
