// Finds wrinkles: the part of the skin's shading that runs on along a line. Pores and freckles do not, and are left.
import { type Field, createField, eachCell, gridOver, resample, scalarField, valueAt } from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import { boundsOf, centreOf, distance, pointOf, pointsOf } from "../../base/geometry";
import { EYES, NOSE_TIP, NOSE_WINGS, OUTER_LIPS, OVAL } from "../../base/landmarks";
import { smoothstep } from "../../base/maths";
import { SKIN_SHADOW, TINT } from "../layers";
import { alongLines } from "../shared/along-lines";
import { maskOn } from "../shared/class-masks";
import { detailGrid, logLightness } from "../shared/detail";
import { edgesOf } from "../shared/edges";
import type { PhotoFace } from "../shared/photo-face";
import { ellipse } from "../shared/regions";

/**
 * Crow's feet, furrows, and folds. Each band lies between the blur of the one before it and its own `width`, and is
 * averaged over `length` each way along its lines. A fold is also the face's shape, so only a `share` of it counts.
 */
const BANDS = [
  { cells: 3, width: 1.1, length: 2.6, share: 1.15 },
  { cells: 1.5, width: 2.6, length: 4.5, share: 1 },
  { cells: 0.75, width: 5.5, length: 7, share: 0.3 },
];
/** The deepest wrinkle of one band, in log units. What is deeper is an edge or a shadow. */
const DEEPEST = 0.3;
/** Lashes, the lid's crease and the lips' edge are left alone out to these distances. */
const MARGIN = { aboveEye: 8, belowEye: 2, lips: 1.5, fade: 2.5, forehead: 24 };
const NOSE_RIDGE = [197, 195, 5];

/** 1 on open skin, away from the features and the face's outline. */
function openSkin(face: PhotoFace): Field {
  const { mesh } = face.aligned;
  const grid = gridOver(boundsOf(pointsOf(mesh, OVAL), MARGIN.forehead), 1);
  const skin = blur(maskOn(grid, face, "skin"), 1.5).data;
  const fromFace = face.head().fromFace.distance;
  const onFace = blur(
    scalarField(grid, (x, y) => {
      const aboveBrows = y < pointOf(mesh, EYES[0].brow[2])[1];
      return Number(valueAt(fromFace, x, y) < (aboveBrows ? MARGIN.forehead - 6 : 1));
    }),
    3,
  ).data;
  const [eyes, lips] = [EYES.map((eye) => edgesOf(mesh, eye)), edgesOf(mesh, OUTER_LIPS)];
  const span = distance(pointOf(mesh, NOSE_WINGS[0]), pointOf(mesh, NOSE_WINGS[1]));
  const nose = ellipse(centreOf(mesh, [...NOSE_WINGS, NOSE_TIP]), 0.68 * span, 0.45 * span, 0.8);
  const ridge = ellipse(centreOf(mesh, NOSE_RIDGE), 0.42 * span, 0.75 * span, 0.6);
  const { bare } = face.registration();
  return scalarField(grid, (x, y, cell) => {
    let share = smoothstep(0.6, 0.92, skin[cell]) * smoothstep(0.6, 0.95, onFace[cell]);
    if (!share) return 0;
    for (const { top, bottom, beyond } of eyes) {
      const away = Math.max(top(x) - y - MARGIN.aboveEye, y - bottom(x) - MARGIN.belowEye, beyond(x) - MARGIN.belowEye);
      share *= smoothstep(0, MARGIN.fade, away);
    }
    share *= smoothstep(0, MARGIN.fade, -lips.depth(x, y) - MARGIN.lips);
    return share * (1 - nose.share(x, y)) * (1 - ridge.share(x, y)) * valueAt(bare, x, y);
  });
}

/** The log gain by which wrinkles shade the skin. */
export function findLines(face: PhotoFace): Field {
  const open = openSkin(face);
  const bounds = { x: open.x, y: open.y, width: open.columns, height: open.rows };
  const gridFor = (cells: number) =>
    cells < 1 ? gridOver(bounds, 1 / cells) : detailGrid(bounds, face.aligned.toPhoto, cells);
  let finer = logLightness(face.closeUp(gridFor(BANDS[0].cells)));
  const lines = createField(finer, 1);
  for (const { cells, width, length, share } of BANDS) {
    const grid = gridFor(cells);
    const [lightness, weights] = [resample(finer, grid), resample(open, grid).data];
    finer = weightedBlur(lightness, weights, width);
    const smooth = finer.data;
    const band = scalarField(grid, (_x, _y, cell) =>
      weights[cell] ? weights[cell] * DEEPEST * Math.tanh((lightness.data[cell] - smooth[cell]) / DEEPEST) : 0,
    );
    const found = resample(alongLines(band, length), lines).data;
    for (let cell = 0; cell < found.length; cell++) lines.data[cell] += share * found[cell];
  }
  return lines;
}

/** A `TINT` layer. At a `depth` of −1 the lines go, and at 1 they are twice as deep. */
export function linesTint(lines: Field, depth: number): Field {
  const tint = createField(lines, TINT.channels);
  eachCell(lines, (_x, _y, cell) => {
    for (let c = 0; c < 3; c++)
      tint.data[cell * TINT.channels + TINT.gain + c] = depth * SKIN_SHADOW[c] * lines.data[cell];
  });
  return tint;
}
