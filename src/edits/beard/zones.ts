// Where a beard grows on one face, and which way. It is laid out on the average face, and carried over by the mesh.
import { type Field, createField, eachCell, gridOver, resample, scalarField } from "../../base/field";
import { blur, guidedFilter, nearestMarked } from "../../base/filters";
import { boundsOf, pointOf, pointsOf } from "../../base/geometry";
import { CHIN, JAW, LEFT_SIDE, NOSE_TIP, OUTER_LIPS, RIGHT_SIDE } from "../../base/landmarks";
import { mix, smoothstep } from "../../base/maths";
import { maskOn } from "../shared/class-masks";
import { along, edgesOf } from "../shared/edges";
import type { PhotoFace } from "../shared/photo-face";
import { ellipse } from "../shared/regions";
import { flowsBetween, withRings } from "../shared/skin-mesh";

/** All lie on one grid, with a cell for each unit of the frame. */
export interface BeardZones {
  /** The shares of the moustache, the chin and the cheeks, which add up to 1. */
  zones: Field;
  /** How thickly a full beard grows, from 0 to 1. */
  density: Field;
  /** The way that hairs lie, in radians from straight down towards the right. */
  angle: Field;
  /** 1 on skin, bearded or not, and on the mouth. */
  flesh: Field;
  /** 0 on the nose, the lips, and what covers the face or is someone else's. */
  shavable: Field;
  /** 0 on what no hair may be drawn over. */
  free: Field;
  /** How surely the photo has a beard. */
  beard: Field;
  /** How far each place is outside the face's outline. */
  outside: Field;
}

/** The beard's upper edge on the average face: distances from its midline, and heights below the tip of its nose. */
const UPPER_EDGE: [number, number][] = [
  [0, 13],
  [14, 12],
  [24, 12],
  [33, 16],
  [42, 15],
  [52, 6],
  [60, -8],
  [66, -26],
];
/** The upper edge fades over these distances: under the nose, and on the cheeks. */
const FADE = { nose: 4, cheek: 24 };
/** The beard reaches this far under the jaw, and hairs this far past their roots. */
const [NECK, MARGIN] = [17, 26];
/** Hair is sparse on either side below the lower lip: how far out, how far below the lip, its radii, and by how much. */
const BARE_PATCH = { out: 18, below: -1, width: 19, height: 21, share: 0.9 };
/** The density on the cheeks, and in the groove under the nose, beside that on the chin. */
const THIN = { cheeks: 0.72, philtrum: 0.6 };
/** How far a moustache may lie over the landmarks of the lip. */
const OVERLAP = 1.6;
/** The most that hairs lean, in radians: outwards in the moustache, and towards the chin along the jaw. */
const LEAN = { moustache: 0.65, jaw: 0.4 };

/** A strip of hair on the jaw's outline is beard, if a blur of this width leaves less than these shares of it. */
const STRIP = { blur: 6, thin: 0.3, thick: 0.42, outside: 6 };

/** The parser takes a beard that is seen edge on for the hair of the head. */
function beardMask(face: PhotoFace, outside: Field): Field {
  const [beard, hair] = [maskOn(outside, face, "beard"), maskOn(outside, face, "hair")];
  const [nearBeard, nearHair] = [blur(beard, 2 * STRIP.blur).data, blur(hair, STRIP.blur).data];
  const noseY = pointOf(face.aligned.mesh, NOSE_TIP)[1];
  return scalarField(outside, (_x, y, cell) => {
    const strip = smoothstep(STRIP.thick, STRIP.thin, nearHair[cell]) * smoothstep(0.005, 0.02, nearBeard[cell]);
    const onJaw =
      smoothstep(noseY - 6, noseY + 4, y) * smoothstep(STRIP.outside + 2, STRIP.outside, outside.data[cell]);
    return beard.data[cell] + hair.data[cell] * strip * onJaw;
  });
}

export function findZones(face: PhotoFace): BeardZones {
  const { mesh, rgb } = face.aligned;
  const { template } = face.skin;
  const bounds = boundsOf(pointsOf(mesh, [...JAW, ...LEFT_SIDE, ...RIGHT_SIDE]), MARGIN);
  const top = Math.floor(Math.min(...pointsOf(mesh, [LEFT_SIDE[0], RIGHT_SIDE[0]]).map(([, y]) => y))) - 8;
  const grid = gridOver({ ...bounds, y: top, height: bounds.y + bounds.height - top }, 1);
  const flows = blur(flowsBetween(face.skin, grid, withRings(mesh), [withRings(template)]), 1).data;
  const offFace = resample(face.head().fromFace.distance, grid);
  const outside = nearestMarked(offFace, (cell) => offFace.data[cell] < 1).distance;
  const inside = nearestMarked(offFace, (cell) => offFace.data[cell] >= 1).distance;

  const colours = resample(rgb, grid);
  const beard = beardMask(face, outside);
  const bare = maskOn(grid, face, "skin", "lips", "mouth").data;
  const flesh = guidedFilter(
    colours,
    bare.map((share, cell) => share + beard.data[cell]),
    2,
    3e-4,
  );
  const [own, covers] = [face.head().own, face.covers()].map((field) => resample(field, grid).data);
  const clothes = maskOn(grid, face, "clothes").data;
  const over = maskOn(grid, face, "glasses").data;
  const lips = edgesOf(mesh, OUTER_LIPS);

  const [[middle, nose], [, lip]] = [pointOf(template, NOSE_TIP), pointOf(template, OUTER_LIPS.lower[5])];
  const [corner, mouth] = pointOf(template, OUTER_LIPS.upper[0]);
  const [halfMouth, chin] = [middle - corner, pointOf(template, CHIN)[1]];
  const barePatch = ellipse([BARE_PATCH.out, lip + BARE_PATCH.below], BARE_PATCH.width, BARE_PATCH.height, 0.1);

  const zones = createField(grid, 3);
  const [density, angle, shavable] = [1, 1, 1].map((channels) => createField(grid, channels));
  const uncovered = scalarField(grid, (_x, _y, cell) => {
    // A beard lies over a collar, and under all else.
    const collar = smoothstep(0.15, 0.35, clothes[cell]) * smoothstep(-4, 0, outside.data[cell] - inside.data[cell]);
    return own[cell] * smoothstep(0.5, 0, covers[cell] * (1 - collar)) * (1 - over[cell]);
  });
  const free = scalarField(grid, (x, y, cell) => uncovered.data[cell] * smoothstep(1.5, 0, lips.depth(x, y)));
  eachCell(grid, (x, y, cell) => {
    const across = x + flows[2 * cell] - middle,
      down = y + flows[2 * cell + 1];
    const [out, away] = [Math.abs(across), outside.data[cell]];
    const moustache = smoothstep(halfMouth + 9, halfMouth - 4, out) * smoothstep(mouth + 5, mouth - 5, down);
    const cheeks = (1 - moustache) * smoothstep(halfMouth + 2, halfMouth + 16, out);
    zones.data.set([moustache, 1 - moustache - cheeks, cheeks], 3 * cell);
    angle.data[cell] = mix(
      -LEAN.jaw * Math.tanh(across / 45) * smoothstep(nose, chin - 25, down),
      LEAN.moustache * Math.tanh(across / 16),
      smoothstep(halfMouth + 16, halfMouth, out) * smoothstep(mouth + 16, mouth, down),
    );

    const below = down - nose - along(UPPER_EDGE, out, (i) => UPPER_EDGE[i][1]);
    const onCheek = smoothstep(15, 48, out);
    // Beside the face, above the angle of the jaw, lies the ear.
    const reach = mix(2, NECK, smoothstep(mouth - 4, mouth + 22, down));
    const onSkin = smoothstep(0.3, 0.7, flesh[cell]) * free.data[cell] * smoothstep(0.3, -1.2, lips.depth(x, y));
    // A moustache hangs over the lip's edge, and reaches into the nostrils.
    const overlap = OVERLAP * smoothstep(0.1, 0.6, beard.data[cell]);
    const offNose = Math.max(smoothstep(-3.5, -1, below + 1.5 * overlap), smoothstep(19, 25, out));
    shavable.data[cell] = uncovered.data[cell] * offNose * smoothstep(0.3, -1.2, lips.depth(x, y) - overlap);
    const fade = mix(FADE.nose, FADE.cheek, onCheek);
    density.data[cell] =
      onSkin *
      smoothstep(-0.45 * fade, fade, below) *
      mix(1, THIN.cheeks, cheeks) *
      mix(THIN.philtrum, 1, Math.max(1 - moustache, smoothstep(0, 5, out))) *
      smoothstep(reach, 0.3 * reach, away) *
      smoothstep(top, top + 10, y) *
      (1 - BARE_PATCH.share * barePatch.share(out, down));
  });
  return { zones, density, angle, flesh: createField(grid, 1, flesh), shavable, free, beard, outside };
}

/** At one cell, the mean of a number for each zone. */
export const inZones = ({ data }: Field, cell: number, values: number[]): number =>
  data[3 * cell] * values[0] + data[3 * cell + 1] * values[1] + data[3 * cell + 2] * values[2];
