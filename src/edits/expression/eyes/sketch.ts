// An eye after an edit: the lids slide over an eyeball that turns.
import { type Field, type Grid, createField, eachCell, scalarField } from "../../../base/field";
import { weightedBlur } from "../../../base/filters";
import { centreOf, pointsOf, scaleOf } from "../../../base/geometry";
import { type Eye, cornersOfOpening, outlineOf } from "../../../base/landmarks";
import { mix, smoothstep } from "../../../base/maths";
import { PART } from "../../layers";
import { type Sketch, sketchGrid, sketchStep } from "../../inpainting";
import { maskOn } from "../../shared/class-masks";
import { along, edgesOf } from "../../shared/edges";
import { type Expression, movedSkin, showPicture, skinOn } from "../expression";
import { gapOf, mostMotion } from "../openings";
import { CLOSED_BLUR, drawClosedLid, seamOf, withLashes, withTexture } from "./closed";
import { irisWidth, offsetFromLens } from "./gaze";
import { type Disc, drawIris, flowToIris } from "./iris";
import type { EyeInPhoto } from "./measure";
import { OWN_BLUR, drawWhite } from "./white";

/** A face of 1,100 pixels has this many for each frame unit. */
const MOST_DENSITY = 1100 / 256;
/** The rest are in frame units. What the network sees, around the middle of the eye's corners: as a rule, and with a lid. */
const WINDOWS = { eye: { top: -13.5, width: 37, height: 22 }, lid: { top: -17.5, width: 44, height: 28 } };
/** How far the hole reaches past the opening: as a rule, and above and below an eye whose lid is redrawn too. */
const RIM = 1.1;
const LID = { above: 5.5, below: 2.6 };
/** The height of a redrawn lid's lash line. */
const LASH_LINE = 2;
/** With less between the lids, an eye is drawn closed. */
const CLOSED_GAP = 1.6;
/** How much of the white beside an iris is redrawn with it. */
const BESIDE_IRIS = 2.5;

/** Its size does not depend on where the eye is, so that a GPU compiles one network for both. */
function eyeGrid({ face, from }: Expression, eye: Eye, withLid: boolean, preview: boolean): Grid {
  const { top, width, height } = withLid ? WINDOWS.lid : WINDOWS.eye;
  const step = sketchStep(scaleOf(face.aligned.toPhoto), MOST_DENSITY, preview);
  const [x, y] = centreOf(from, cornersOfOpening(eye));
  const grid = sketchGrid({ x: 0, y: 0, width, height }, step);
  return { ...grid, x: x - (grid.columns * step) / 2, y: y + top - (grid.rows * step - height) / 2 };
}

/** 1 on the brow, above it, and beyond the outline of a turned head. */
function offLid(grid: Grid, { face, to }: Expression, { brow }: Eye): Field {
  const lower = pointsOf(to, brow.slice(5)).sort(([a], [b]) => a - b);
  const background = maskOn(grid, face, "background").data;
  return scalarField(grid, (x, y, cell) =>
    Math.max(smoothstep(0.03, 0.3, background[cell]), smoothstep(3, 0, y - along(lower, x, (i) => lower[i][1]))),
  );
}

function sketchClosedEye(expression: Expression, grid: Grid, eye: Eye, { lashes }: EyeInPhoto): Sketch {
  const { face, from, to } = expression;
  const mirrored = eye.side === "Left";
  const picture = movedSkin(expression, skinOn(expression, grid));
  const seam = seamOf(edgesOf(to, eye), mirrored);
  const [, openTop] = centreOf(from, eye.upper.slice(3, -3));
  const hole = drawClosedLid(picture, seam, openTop, offLid(grid, expression, eye), lashes);
  // An eye that was closed already keeps its own lid.
  const share = smoothstep(CLOSED_GAP, 2 * CLOSED_GAP, gapOf(from, eye));
  return {
    picture,
    hole,
    network: share ? { name: "eyes", blur: CLOSED_BLUR, mirrored } : undefined,
    parts(drawn) {
      const finished = withLashes(withTexture(drawn, hole, face), seam, lashes);
      return [showPicture(createField(grid, PART.channels), expression, finished, hole, share)];
    },
  };
}

export function sketchEye(expression: Expression, eye: Eye, inPhoto: EyeInPhoto, preview: boolean): Sketch {
  const { face, theta, from, to } = expression;
  const [oldGap, newGap] = [gapOf(from, eye), gapOf(to, eye)];
  if (newGap < CLOSED_GAP) return sketchClosedEye(expression, eyeGrid(expression, eye, true, preview), eye, inPhoto);
  // A lid that goes far, either way, stretches the photo's own too much.
  const lid = Math.max(smoothstep(0.6, 1, (newGap - oldGap) / (oldGap + 1)), smoothstep(3, 4, oldGap - newGap));
  const grid = eyeGrid(expression, eye, lid > 0, preview);

  const [[oldX, oldY], [newX, newY]] = [centreOf(from, eye.iris), centreOf(to, eye.iris)];
  const [shift, { disc }] = [[newX - oldX, newY - oldY], inPhoto];
  const [after, part] = [edgesOf(to, eye), createField(grid, PART.channels)];
  // Lids that only narrow uncover nothing, and the photo's own eyeball stays.
  const before = edgesOf(from, eye);
  const middles = [...eye.upper.slice(2, -2), ...eye.lower.slice(2, -2)];
  const uncovered = smoothstep(0.7, 1.2, Math.max(...pointsOf(to, middles).map(([x, y]) => -before.depth(x, y))));
  const share = Math.max(lid, uncovered, smoothstep(0.1, 0.5, Math.hypot(...shift)));
  const moved = smoothstep(0, 0.5, mostMotion(from, to, [...outlineOf(eye), eye.iris[0]]));
  const [hole, opening] = [new Float32Array(grid.columns * grid.rows), new Float32Array(grid.columns * grid.rows)];
  // The hole holds the iris's old place and its new one, and the corners only if it goes far or the lids open.
  const [pathX, pathReach] = [disc.centre[0] + shift[0] / 2, disc.radius + Math.abs(shift[0]) / 2 + BESIDE_IRIS];
  eachCell(grid, (x, y, cell) => {
    const depth = after.depth(x, y);
    const rim = mix(
      RIM,
      y < after.top(x) ? LID.above : LID.below,
      lid * smoothstep(4, -4, Math.max(after.left - x, x - after.right)),
    );
    const needed = Math.max(
      lid,
      uncovered,
      1 - inPhoto.ownWhite,
      smoothstep(1.5, 3, Math.abs(shift[0])),
      smoothstep(1.2, -1.2, Math.abs(x - pathX) - pathReach),
    );
    opening[cell] = smoothstep(-0.6, 0.6, depth / grid.step);
    hole[cell] = needed * smoothstep(-rim - 0.8, -rim + 0.8, depth);
    part.data[cell * PART.channels + PART.photoAlpha] = moved * smoothstep(0, 1, depth);
  });
  if (!share) return { picture: createField(grid, 3), hole, parts: () => [part] };

  const picture = movedSkin(expression, skinOn(expression, grid));
  const skin = weightedBlur(
    picture,
    hole.map((value, cell) => (1 - value * lid) ** 4 * (1 - opening[cell]) ** 4),
    mix(OWN_BLUR, 1.5, lid),
  ).data;
  const whites = drawWhite(expression, grid, eye, inPhoto).data;
  const turned: Disc = {
    ...disc,
    centre: [disc.centre[0] + shift[0], disc.centre[1] + shift[1]],
    width: irisWidth(offsetFromLens(from)[0] + shift[0]),
  };
  const iris = drawIris(face, grid, inPhoto.iris, disc.centre, turned, inPhoto.white, theta);
  const flow = flowToIris(grid, turned, disc).data;
  eachCell(grid, (x, y, cell) => {
    const value = hole[cell];
    if (!value) return;
    const onLashes =
      lid *
      smoothstep(LASH_LINE, 0.2, after.top(x) - y) *
      Number(y < after.top(x) + 0.5) *
      smoothstep(1.5, 0, after.beyond(x));
    for (let at = 3 * cell; at < 3 * cell + 3; at++) {
      const lids = mix(skin[at], Math.min(skin[at], inPhoto.lashes.colour[at % 3]), 0.8 * onLashes);
      const eyeball = mix(whites[at], iris.colours.data[at], iris.cover[cell]);
      picture.data[at] = mix(picture.data[at], mix(lids, eyeball, opening[cell]), value);
    }
    // A change of eye colour is laid over the photo's own iris, so this leads there.
    for (const axis of [0, 1]) part.data[cell * PART.channels + PART.flow + axis] = value * flow[2 * cell + axis];
  });
  return {
    picture,
    hole,
    network: { name: "eyes", mirrored: eye.side === "Left" },
    parts: (drawn) => [showPicture(part, expression, drawn, hole, share)],
  };
}
