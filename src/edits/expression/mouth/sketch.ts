// The mouth after an edit: the lips slide over teeth that hang from the skull.
import { type Field, type Grid, createField, eachCell, sample } from "../../../base/field";
import { blur } from "../../../base/filters";
import { boundsOf, pointsOf, scaleOf } from "../../../base/geometry";
import { INNER_LIPS, outlineOf } from "../../../base/landmarks";
import { mix, smoothstep } from "../../../base/maths";
import { PART, SKIN } from "../../layers";
import { type Sketch, sketchGrid, sketchStep } from "../../inpainting";
import { edgesOf } from "../../shared/edges";
import { type Expression, movedSkin, showPicture, skinOn } from "../expression";
import { gapOf, mostMotion } from "../openings";
import { drawInterior } from "./interior";
import type { Mouth } from "./measure";
import { removeStrayTeeth } from "./strays";
import { whitening } from "./whitening";

/** A face of 1,500 pixels has this many for each frame unit. */
const MOST_DENSITY = 1500 / 256;
/** How much lips darken where they curve inwards: closed, and open. */
const EDGE_SHADOW = [0.5, 0.2];
/** The rest are in frame units. What the network sees around the opening, and how blurred it expects the drawing. */
const CONTEXT = 4.5;
const BLUR = 0.62;
/** How much of the lips' edge is redrawn, and how much of it is not trusted: of a closed mouth, and of an open one. */
const RIM = 1.7;
const UNSURE_LIP = [0.7, 1.6];
const STRIPE_BLUR = 1.3;
/** The motion at which the redrawing has taken over from the photo. */
const FULL_MOTION = 0.6;

/**
 * The moved lips, continued across the opening. Their very edge may hold teeth, or the dark line between them, so it
 * takes its colour from farther in; `changed` is where.
 */
function movedLips(expression: Expression, grid: Grid, moved: number): { picture: Field; changed: Float32Array } {
  const { from, to } = expression;
  const [before, after] = [edgesOf(from, INNER_LIPS), edgesOf(to, INNER_LIPS)];
  const unsure = moved * mix(UNSURE_LIP[0], UNSURE_LIP[1], smoothstep(0.5, 4, gapOf(from, INNER_LIPS)));
  const [skin, way] = [skinOn(expression, grid), new Float32Array(SKIN.channels)];
  const changed = new Float32Array(grid.columns * grid.rows);
  eachCell(grid, (x, y, cell) => {
    const within = smoothstep(1, -3, Math.max(after.left - x, x - after.right));
    const [top, bottom] = [after.top(x), after.bottom(x)];
    if (!expression.skin || !within || y < top - CONTEXT || y > bottom + CONTEXT) return;
    const isUpper = y < (top + bottom) / 2;
    // The flow jumps at the lips' edge, so it is read from a cell away.
    const lipY = isUpper ? Math.min(y, top - moved) : Math.max(y, bottom + moved);
    sample(expression.skin, x, lipY, way);
    const [sourceX, sourceY] = [x + way[SKIN.flow], lipY + way[SKIN.flow + 1]];
    const trusted = isUpper
      ? Math.min(sourceY, before.top(sourceX) - unsure)
      : Math.max(sourceY, before.bottom(sourceX) + unsure);
    way[SKIN.flow + 1] = trusted - y;
    for (let k = 0, at = cell * SKIN.channels; k < SKIN.channels; k++, at++)
      skin.data[at] = mix(skin.data[at], way[k], within);
    changed[cell] = within * smoothstep(0.1, 0.7, Math.abs(trusted - sourceY));
  });
  // One row, repeated, would be stripes.
  const picture = movedSkin(expression, skin);
  const smooth = blur(picture, STRIPE_BLUR).data;
  picture.data.forEach((value, at) => (picture.data[at] = mix(value, smooth[at], changed[Math.floor(at / 3)])));
  return { picture, changed };
}

export function sketchMouth(expression: Expression, mouth: Mouth, preview: boolean): Sketch {
  const { face, theta, from, to } = expression;
  const [outline, lips] = [outlineOf(INNER_LIPS), edgesOf(to, INNER_LIPS)];
  const step = sketchStep(scaleOf(face.aligned.toPhoto), MOST_DENSITY, preview);
  const grid = sketchGrid(boundsOf(pointsOf(to, outline), CONTEXT), step);
  const moved = smoothstep(0, FULL_MOTION, mostMotion(from, to, outline));
  const { picture, changed: hole } = movedLips(expression, grid, moved);
  const strays = moved && mouth.ownTeeth ? removeStrayTeeth(picture, to, mouth.colours.teeth) : undefined;
  const { colours, untouched } = drawInterior(expression, grid, mouth, moved);

  const part = createField(grid, PART.channels);
  eachCell(grid, (x, y, cell) => {
    const [depth, gap] = [lips.depth(x, y), lips.bottom(x) - lips.top(x)];
    const redrawn = Math.max(hole[cell], strays?.[cell] ?? 0, smoothstep(-RIM - 0.8, -RIM + 0.6, depth));
    if (!redrawn) return;
    hole[cell] = redrawn * (1 - untouched[cell] * smoothstep(0.8, 2, depth));
    const open = smoothstep(-0.25, 0.25, depth) * smoothstep(0, 0.5, gap);
    const darkest = mix(EDGE_SHADOW[0], EDGE_SHADOW[1], smoothstep(0.5, 4, gap));
    const shadow = moved * darkest * smoothstep(2.5, 0, lips.beyond(x)) * smoothstep(1.2, 0, -depth);
    for (let c = 0, at = 3 * cell; c < 3; c++, at++)
      picture.data[at] = mix(picture.data[at] * (1 - shadow * (c ? 1 : 0.85)), colours.data[at], open);
    part.data[cell * PART.channels + PART.photoAlpha] = open * moved;
  });

  return {
    picture,
    hole,
    network: moved ? { name: "mouth", blur: BLUR } : undefined,
    parts: (drawn) => [
      showPicture(part, expression, drawn, hole, moved),
      ...whitening(drawn, lips, theta, face.scene()),
    ],
  };
}
