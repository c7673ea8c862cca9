// On a turned head the nose cuts the far eye short, and the landmarks taper it too soon and leave some of its white out.
import { gridOver, luma, sample } from "../../../base/field";
import { boundsOf, pointOf, pointsOf } from "../../../base/geometry";
import { EYES, outlineOf } from "../../../base/landmarks";
import type { Mesh } from "../../../base/mesh";
import { onCheeks } from "../../shared/cheeks";
import { headAxes } from "../../shared/head-axes";
import type { PhotoFace } from "../../shared/photo-face";
import { redness } from "../colours";

/** The sine of the least turn at which this happens. */
const LEAST_TURN = 0.3;
const [STEP, REACH] = [0.35, 3.5];
/** A white has less than this share of the skin's redness, and more than this share of its lightness. */
const WHITE = { redness: 0.45, lightness: 0.75 };

/** The landmarks, with the far eye's inner half grown over the white that lies beside it. */
export function fitFarEye({ aligned, closeUp }: PhotoFace, mesh: Mesh): Mesh {
  const [turn] = headAxes(mesh).back;
  if (Math.abs(turn) < LEAST_TURN) return mesh;
  const eye = EYES[Number(turn < 0)];
  const rgb = closeUp(gridOver(boundsOf(pointsOf(mesh, outlineOf(eye)), REACH + 1), STEP));
  const [skin, colour, fitted] = [onCheeks(aligned.rgb, mesh), new Float32Array(3), mesh.slice()];
  const isWhite = (x: number, y: number): boolean =>
    sample(rgb, x, y, colour) &&
    redness(colour) < WHITE.redness * redness(skin) - 0.02 &&
    luma(colour) > WHITE.lightness * luma(skin);
  const grow = (point: number, dx: number, dy: number): void => {
    const [x, y] = pointOf(mesh, point);
    let way = 0;
    while (way < REACH && isWhite(x + dx * (way + STEP), y + dy * (way + STEP))) way += STEP;
    fitted.set([x + dx * way, y + dy * way], 3 * point);
  };
  const inwards = Math.sign(turn);
  const [upper, lower] = [eye.upper, eye.lower].map((edge) => (inwards > 0 ? edge.toReversed() : edge));
  grow(upper[0], inwards, 0);
  for (const i of [1, 2, 3]) {
    grow(upper[i], 0.6 * inwards, -0.8);
    grow(lower[i], 0.6 * inwards, 0.8);
  }
  return fitted;
}
