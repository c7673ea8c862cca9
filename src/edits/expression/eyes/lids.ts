// Corrects the model's lids, which never meet and open too wide.
import type { Eye } from "../../../base/landmarks";
import { clamp } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import type { Theta } from "../../../confignet/parameters";
import { gapsOf, narrow, settle, widen } from "../openings";

/** The blink at which the generator's eyes are shut. */
const SHUT = 0.8;
/** The most that a squint narrows an eye beyond what the mesh does. */
const SQUINT = 0.1;
/** The rest are in frame units. An upper lid rises this far above the iris's centre, or `LEAST_RISE` if that is more. */
const HIGHEST_LID = 4.9;
const LEAST_RISE = 0.9;
const LOWER_LID_DROP = 0.35;
/** How far from a lid's edge the skin goes along: with one that closes, and with any other motion. */
const REACH = { closing: 5.5, other: 16 };
const CLOSING_UPPER_SHARE = 0.92;

/** How far an eye has closed from its start, from 0 to 1. */
function closingOf(eye: Eye, start: Theta, changed: Theta): number {
  const id = `expression.eyeBlink${eye.side}`;
  const share = clamp(((changed[id] ?? start[id]) - start[id]) / Math.max(SHUT - start[id], 0.15), 0, 1);
  // The generator's lids fall faster at first.
  return share + 0.2 * share * (1 - share);
}

/** `still` is the mesh before the expression and the gaze moved it. */
export function shapeLids(moved: Mesh, still: Mesh, template: Mesh, eye: Eye, start: Theta, changed: Theta): void {
  const drop = (point: number): number => moved[3 * point + 1] - still[3 * point + 1];
  const limit = LOWER_LID_DROP + Math.max(0, drop(eye.iris[0]));
  const lifts = eye.lower.map((point) => Math.min(0, limit - drop(point)));
  widen(moved, template, eye, lifts, 0, REACH.other);

  const middle = eye.upper.length >> 1;
  const [height, oldHeight] = [moved, still].map((mesh) => mesh[3 * eye.iris[0] + 1] - mesh[3 * eye.upper[middle] + 1]);
  const excess = Math.min(height - Math.max(HIGHEST_LID, oldHeight + LEAST_RISE), -drop(eye.upper[middle]));
  if (excess > 0) narrow(moved, template, eye, Math.min(1, excess / gapsOf(moved, eye)[middle]), 1, REACH.other);

  const id = `expression.eyeSquint${eye.side}`;
  const squint = SQUINT * Math.tanh(2.5 * Math.max(0, (changed[id] ?? start[id]) - start[id]));
  if (squint) narrow(moved, template, eye, squint, 0.35, REACH.other);
  const closing = closingOf(eye, start, changed);
  if (closing) narrow(moved, template, eye, closing, CLOSING_UPPER_SHARE, REACH.closing);
  settle(moved, still, template, eye, 0.85, REACH.other);
}
