// An eye after an edit: the lids slide over an eyeball that turns.
import { type Grid, createField, eachCell } from "../../../base/field";
import { weightedBlur } from "../../../base/filters";
import { type Point, centreOf, pointsOf, scaleOf } from "../../../base/geometry";
import { type Eye, cornersOfOpening, outlineOf } from "../../../base/landmarks";
import { mix, smoothstep } from "../../../base/maths";
import { PART } from "../../layers";
import { type Sketch, patchGrid, patchStep } from "../../patch";
import { edgesOf } from "../../shared/edges";
import { type Expression, movedSkin, showPicture, skinOn } from "../expression";
import { gapOf, mostMotion } from "../landmarks";
import { CLOSED_BLUR, drawClosedLid, seamOf, withLashes, withTexture } from "./closed";
import { OWN_BLUR, drawIris, drawWhite } from "./eyeball";
import type { Eyeball } from "./measure";

/** A face of 1,100 pixels has this many for each frame unit. */
const MOST_DENSITY = 1100 / 256;
/** The rest are in frame units. What the network sees, from the middle of the eye's corners. */
const WINDOW = { x: -21, y: -17, width: 42, height: 27 };
/** How far the hole reaches past the opening: as a rule, and above and below an eye whose lid is redrawn too. */
const RIM = 1.1;
const LID = { above: 5.5, below: 2.6 };
/** With less between the lids, an eye is drawn closed. */
const CLOSED_GAP = 1.6;
/** How much of the white beside an iris is redrawn with it. */
const BESIDE_IRIS = 2.5;

/** Of one size wherever the eye is, so that a GPU compiles one network for both. */
function eyeGrid({ face, from }: Expression, eye: Eye, preview: boolean): Grid {
  const step = patchStep(scaleOf(face.aligned.toPhoto), MOST_DENSITY, preview);
  const [x, y] = centreOf(from, cornersOfOpening(eye));
  const grid = patchGrid({ ...WINDOW, x: 0, y: 0 }, step);
  return { ...grid, x: x - (grid.columns * step) / 2, y: y + WINDOW.y - (grid.rows * step - WINDOW.height) / 2 };
}

export function sketchEye(expression: Expression, eye: Eye, ball: Eyeball, preview: boolean): Sketch {
  const { from, to } = expression;
  const grid = eyeGrid(expression, eye, preview);
  const after = edgesOf(to, eye);
  const [oldGap, newGap] = [gapOf(from, eye), gapOf(to, eye)];
  const [[oldX, oldY], [newX, newY]] = [centreOf(from, eye.iris), centreOf(to, eye.iris)];
  const shift: Point = [newX - oldX, newY - oldY];
  const part = createField(grid, PART.channels);
  const mirrored = eye.side === "Left";

  if (newGap < CLOSED_GAP) {
    const picture = movedSkin(expression, skinOn(expression, grid));
    // An eye that was closed already keeps its own lid.
    const share = smoothstep(CLOSED_GAP, 2 * CLOSED_GAP, oldGap);
    const seam = seamOf(after, mirrored);
    const hole = drawClosedLid(picture, seam);
    const network = share ? { name: "eyes" as const, blur: CLOSED_BLUR, mirrored } : undefined;
    return {
      picture,
      hole,
      network,
      parts: (drawn) => [
        showPicture(
          part,
          expression,
          withLashes(withTexture(drawn, hole, expression.face), seam, ball.lashes),
          hole,
          share,
        ),
      ],
    };
  }

  // Lids that only narrow uncover nothing, and the photo's own eyeball stays.
  const before = edgesOf(from, eye);
  const middles = [...eye.upper.slice(2, -2), ...eye.lower.slice(2, -2)];
  const uncovered = smoothstep(0.7, 1.2, Math.max(...pointsOf(to, middles).map(([x, y]) => -before.depth(x, y))));
  const share = Math.max(uncovered, smoothstep(0.1, 0.5, Math.hypot(...shift)));
  const moved = smoothstep(0, 0.5, mostMotion(from, to, [...outlineOf(eye), eye.iris[0]]));
  const [hole, opening] = [new Float32Array(grid.columns * grid.rows), new Float32Array(grid.columns * grid.rows)];
  const lid = smoothstep(0.6, 1, (newGap - oldGap) / (oldGap + 1));
  // The hole holds the iris's old place and its new one, and the corners only if the lids have opened.
  const [pathX, pathReach] = [ball.centre[0] + shift[0] / 2, ball.radius + Math.abs(shift[0]) / 2 + BESIDE_IRIS];
  eachCell(grid, (x, y, cell) => {
    const depth = after.depth(x, y);
    const rim = mix(
      RIM,
      y < after.top(x) ? LID.above : LID.below,
      lid * smoothstep(4, -4, Math.max(after.left - x, x - after.right)),
    );
    const needed = Math.max(uncovered, smoothstep(1.2, -1.2, Math.abs(x - pathX) - pathReach));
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
  const whites = drawWhite(expression, grid, eye, ball).data;
  const iris = drawIris(expression, grid, ball, shift);
  hole.forEach((value, cell) => {
    for (let at = 3 * cell; at < 3 * cell + 3; at++) {
      const eyeball = mix(whites[at], iris.colours.data[at], iris.disc[cell]);
      picture.data[at] = mix(picture.data[at], mix(skin[at], eyeball, opening[cell]), value);
    }
    // A change of eye colour is laid over the photo's own iris, so this leads there.
    for (const axis of [0, 1])
      part.data[cell * PART.channels + PART.flow + axis] = value * iris.flow.data[2 * cell + axis];
  });
  return {
    picture,
    hole,
    network: { name: "eyes", mirrored },
    parts: (drawn) => [showPicture(part, expression, drawn, hole, share)],
  };
}
