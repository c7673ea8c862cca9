// The mouth after an edit: the lips slide over teeth that hang from the skull.
import { createField, eachCell, luma, sample } from "../../../base/field";
import { boundsOf, centreOf, pointsOf, scaleOf } from "../../../base/geometry";
import { CHEEKS, INNER_LIPS, outlineOf } from "../../../base/landmarks";
import { mix, range, smoothstep } from "../../../base/maths";
import { PART, PEDESTAL, SKIN } from "../../layers";
import { type Sketch, patchGrid, patchStep } from "../../patch";
import { edgesOf } from "../../shared/edges";
import { skinColour } from "../colours";
import { type Expression, movedSkin, showPicture, skinOn } from "../expression";
import { gapOf, mostMotion } from "../landmarks";
import type { Mouth } from "./measure";
import { dentition } from "./teeth";
import { whitening } from "./whitening";

/** A face of 1,500 pixels has this many for each frame unit. */
const MOST_DENSITY = 1500 / 256;
/** The rest are in frame units. What the network sees around the opening, and how blurred it expects the drawing. */
const CONTEXT = 6;
const BLUR = 0.62;
/** How much of the lips' edge is redrawn, and how much of it is not trusted: of a closed mouth, and of an open one. */
const RIM = 1.7;
const UNSURE_LIP = [0.7, 1.3];
/** How far the lower teeth are below the upper: when the jaw is shut, and for each unit of `jawOpen`. */
const JAW = { shut: 0, travel: 27 };
/** The photo's teeth are continued upwards this far before the drawn gums take over. */
const CONTINUED = 2.5;

/** The share of the light that gets in between lips that are `gap` apart. */
const admitted = (gap: number): number => mix(0.3, 1, smoothstep(0.6, 4, gap));

export function sketchMouth(expression: Expression, mouth: Mouth, preview: boolean): Sketch {
  const { face, theta, from, to } = expression;
  const outline = outlineOf(INNER_LIPS);
  const step = patchStep(scaleOf(face.aligned.toPhoto), MOST_DENSITY, preview);
  const grid = patchGrid(boundsOf(pointsOf(to, outline), CONTEXT), step);
  const [before, after] = [edgesOf(from, INNER_LIPS), edgesOf(to, INNER_LIPS)];
  const moved = smoothstep(0, 0.6, mostMotion(from, to, outline));
  const unsure = mix(UNSURE_LIP[0], UNSURE_LIP[1], smoothstep(0.5, 4, gapOf(from, INNER_LIPS)));
  const jawOpen = theta["expression.jawOpen"];
  const jawMotion = JAW.travel * Math.abs(jawOpen - face.start["expression.jawOpen"]);
  const teeth = dentition(mouth.origin, mouth.axes, JAW.shut + JAW.travel * jawOpen, mouth.colours);
  const columns = range(grid.columns).map((i) => grid.x + (i + 0.5) * step);
  const [drawColumn, upperTeeth] = [columns.map(teeth.column), columns.map(teeth.upperEdge)];

  // The lips' very edge may hold teeth, or the dark line between them, so it takes the colour from farther in.
  const [skin, own] = [skinOn(expression, grid), createField(grid, 2)];
  const way = new Float32Array(SKIN.channels);
  eachCell(grid, (x, y, cell) => {
    own.data[2 * cell + 1] = Math.max(0, before.top(x) + unsure - y);
    const [top, bottom] = [after.top(x), after.bottom(x)];
    const inset = moved * unsure * smoothstep(1, -3, Math.max(after.left - x, x - after.right));
    if (!expression.skin || y < top - inset || y > bottom + inset) return;
    const lipY = y < (top + bottom) / 2 ? top - inset : bottom + inset;
    sample(expression.skin, x, lipY, way);
    way[SKIN.flow + 1] += lipY - y;
    skin.data.set(way, cell * SKIN.channels);
  });
  const [picture, inside] = [movedSkin(expression, skin), face.closeUp(grid, own).data];

  const light = sideLight(expression);
  const [part, hole] = [createField(grid, PART.channels), new Float32Array(grid.columns * grid.rows)];
  const colour = new Float32Array(3);
  eachCell(grid, (x, y, cell) => {
    const [depth, column] = [after.depth(x, y), cell % grid.columns];
    if (depth < -RIM - 1) return;
    const gap = after.bottom(x) - after.top(x);
    const open = smoothstep(-0.25, 0.25, depth) * smoothstep(0, 0.5, gap);
    // The photo's upper teeth serve wherever it shows them, and the rest for as long as the jaw stays.
    const belowUpper = smoothstep(0, 1, y - (upperTeeth[column] ?? -Infinity));
    const fromCorner = Math.min(x - before.left, before.right - x);
    const widened = x < mouth.origin[0] ? before.left - after.left : after.right - before.right;
    const usable =
      mouth.ownTeeth *
      (1 - belowUpper * smoothstep(0.5, 2, jawMotion)) *
      smoothstep(0.3, 1.3, before.bottom(x) - y) *
      smoothstep(0, 1 + 2 * Math.max(0, widened), fromCorner);
    const rise = own.data[2 * cell + 1];
    const kept = mix(1, usable * smoothstep(CONTINUED + unsure, unsure, rise), moved);

    drawColumn[column](y, colour);
    const corner = Math.min(x - after.left, after.right - x);
    const lit =
      light(x) * mix(0.03, 1, smoothstep(1.5, 7.5, corner)) * mix(0.82, 1, smoothstep(-0.3, 2.2, y - after.top(x)));
    // Lips darken where they curve inwards.
    const narrow = admitted(gap);
    const shadow =
      moved *
      smoothstep(2.5, 0, after.beyond(x)) *
      mix(0.5 * smoothstep(1, 0, -depth), 0.2 * smoothstep(1.5, 0, -depth), smoothstep(0.5, 4, gap));
    const ownNarrow = Math.min(1, narrow / admitted(before.bottom(x) - before.top(x)));
    for (let c = 0; c < 3; c++) {
      const at = 3 * cell + c;
      const lip = picture.data[at] * (1 - shadow * (c ? 1 : 0.85));
      picture.data[at] = mix(
        lip,
        mix(mix(mouth.colours.cavity[c], colour[c], lit * narrow), inside[at] * ownNarrow, kept),
        open,
      );
    }
    const untouched = smoothstep(0.7, 1, kept * ownNarrow) * smoothstep(0.6, 0, rise) * smoothstep(0.8, 2, depth);
    hole[cell] = smoothstep(-RIM - 0.8, -RIM + 0.6, depth) * (1 - untouched);
    part.data[cell * PART.channels + PART.photoAlpha] = open * moved;
  });

  return {
    picture,
    hole,
    network: moved ? { name: "mouth", blur: BLUR } : undefined,
    parts: (drawn) => [
      showPicture(part, expression, drawn, hole, moved),
      ...whitening(drawn, after, theta, face.scene()),
    ],
  };
}

/** The gain at each x of the light that falls on the face from one side. */
function sideLight({ face, from }: Expression): (x: number) => number {
  const sides = [CHEEKS.slice(0, 5), CHEEKS.slice(5, 10)];
  const [right, left] = sides.map((points) => Math.log(luma(skinColour(face.aligned.rgb, from, points)) + PEDESTAL));
  const [[rightX], [leftX]] = sides.map((points) => centreOf(from, points));
  return (x) => Math.exp(((left - right) * (x - (leftX + rightX) / 2)) / Math.max(leftX - rightX, 30));
}
