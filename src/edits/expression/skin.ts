// The layers of an edit that moves the face's features.
import { type Field, createField, eachCell, gridOver, luma, rectOf, sample, valueAt } from "../../base/field";
import { weightedBlur } from "../../base/filters";
import { boundsOf, centreOf, distance, pointOf } from "../../base/geometry";
import { EYES, INNER_LIPS, NOSE_TIP, OUTER_LIPS, SKIN_POINTS, outlineOf } from "../../base/landmarks";
import { clamp, mix, range, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { frameField } from "../../networks/frame";
import { PEDESTAL, SKIN } from "../layers";
import type { Head } from "../shared/head";
import type { Drawing } from "../shared/photo-face";
import { type SkinMesh, VERTICES, flowsBetween, withRings } from "../shared/skin-mesh";

export interface Expression {
  skin: SkinMesh;
  head: Head;
  /** The photo's colours, and its landmarks before and after. */
  rgb: Field;
  from: Mesh;
  to: Mesh;
  base: Drawing;
  /** The edited face, drawn for the right eye and for the left. */
  drawn: [Drawing, Drawing];
}

/** The log gain of the folds and shadows that the generator adds. */
function shading({ skin, head, rgb, from, to, base, drawn }: Expression, over: Field): Field {
  const grid = gridOver(rectOf(over), 2);
  const flows = flowsBetween(
    skin,
    grid,
    withRings(to, from),
    [from, base.mesh, ...drawn.map(({ mesh }) => mesh)].map((mesh) => withRings(mesh)),
  );
  const [old, right, left] = [base, ...drawn].map(({ frame }) => frameField(frame));
  const noseX = pointOf(to, NOSE_TIP)[0];
  const [mouthX, mouthY] = centreOf(to, outlineOf(INNER_LIPS));
  const mouth = boundsOf(outlineOf(OUTER_LIPS).map((point) => pointOf(to, point)));
  const eyes = EYES.map((eye) => centreOf(to, outlineOf(eye)));
  const values = new Float32Array(old.channels);
  const logLuma = (field: Field, x: number, y: number, at: number): number => {
    sample(field, x + flows.data[at], y + flows.data[at + 1], values);
    return Math.log(luma(values) + PEDESTAL);
  };
  const ratio = createField(grid, 1);
  const trust = new Float32Array(ratio.data.length);
  const face = new Float32Array(ratio.data.length);
  eachCell(grid, (x, y, cell) => {
    const at = 8 * cell;
    face[cell] = smoothstep(5, 0, valueAt(head.fromFace.distance, x + flows.data[at], y + flows.data[at + 1]));
    if (face[cell] < 1) return;
    const before = logLuma(old, x, y, at + 2);
    const after =
      drawn[0] === drawn[1]
        ? logLuma(right, x, y, at + 4)
        : mix(logLuma(right, x, y, at + 4), logLuma(left, x, y, at + 6), smoothstep(noseX - 10, noseX + 10, x));
    // Blurring weakens a new fold. An old one is not quite where the photo has it, and is lifted with more care.
    ratio.data[cell] = clamp((after < before ? 1.5 : 1) * (after - before), -0.35, 0.3);
    // Lips, eyes, and anything that the redrawing got wrong (glasses, a fringe) would come back as a ghost.
    const lips = smoothstep(
      0.9,
      1.2,
      Math.hypot((2 * (x - mouthX)) / mouth.width, (2 * (y - mouthY)) / (mouth.height + 6)),
    );
    const lids = Math.min(
      ...eyes.map(([eyeX, eyeY]) => smoothstep(0.8, 1.2, Math.hypot((x - eyeX) / 17, (y - eyeY) / 9))),
    );
    trust[cell] = lips * lids * smoothstep(0.35, 0.15, Math.abs(before - logLuma(rgb, x, y, at)));
  });
  // Taking out the broadest part keeps the skin's tone the photo's.
  const [fine, broad] = [weightedBlur(ratio, trust, 2), weightedBlur(ratio, trust, 22)];
  fine.data.forEach((value, cell) => (fine.data[cell] = (value - 0.7 * broad.data[cell]) * face[cell]));
  return fine;
}

/** The `SKIN` layer, or undefined if nothing moves. */
export function skinLayer(expression: Expression): Field | undefined {
  const { skin, head, from, to } = expression;
  const [source, target] = [withRings(from), withRings(to, from)];
  const motion = range(VERTICES).map((i) => distance(pointOf(source, i), pointOf(target, i)));
  const touched = new Set<number>();
  for (let i = 0; i < skin.triangles.length; i += 3) {
    const corners = skin.triangles.subarray(i, i + 3);
    if (corners.some((corner) => motion[corner] > 1e-4)) corners.forEach((corner) => touched.add(corner));
  }
  if (!touched.size) return undefined;
  const grid = gridOver(
    boundsOf(
      [...touched].map((i) => pointOf(target, i)),
      2,
    ),
    1,
  );

  // The third "flow" carries how much the face moves near each vertex: new shading belongs only there.
  const activity = target.map((value, at) => {
    const vertex = Math.floor(at / 3);
    if (at % 3 || vertex >= SKIN_POINTS || !motion[vertex]) return value;
    return value + smoothstep(0, 1.2, motion[vertex]);
  });
  const flows = flowsBetween(skin, grid, target, [source, activity]);
  const shade = shading(expression, flows);
  const layer = createField(grid, SKIN.channels);
  eachCell(grid, (x, y, cell) => {
    const dx = flows.data[4 * cell],
      dy = flows.data[4 * cell + 1],
      active = flows.data[4 * cell + 2];
    if (!dx && !dy) return;
    const share = valueAt(head.pliable, x, y);
    layer.data[cell * SKIN.channels + SKIN.flow] = dx * share;
    layer.data[cell * SKIN.channels + SKIN.flow + 1] = dy * share;
    layer.data[cell * SKIN.channels + SKIN.shade] = share * active * valueAt(shade, x, y);
  });
  return layer;
}
