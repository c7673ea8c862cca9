// Corrects the model's lips, which are an average's: they never quite meet, and keep their thickness.
import { pointsOf } from "../../../base/geometry";
import { INNER_LIPS, OUTER_LIPS, cornersOfOpening, outlineOf } from "../../../base/landmarks";
import { clamp, mix, smoothstep, sum } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import { gapOf, narrow, settle, widen } from "../openings";

/** How far parted lips take the shape of arcs, and the power of the upper arc and of the lower. */
const STRAIGHTENING = 0.85;
const LIP_TAPER = [0.85, 1];
/** The rest are in frame units. How much thicker the lips are, together, without a full smile than the model has them. */
const THICKENING = 2.2;
/** The model's lips count as parted once they are this much farther apart than at rest. */
const PARTED = 1.2;
/** A mouth is shut once the model's has gone this share of its way to rest, and at least this far. */
const CLOSING = { share: 0.6, least: 0.6 };
/** A mouth that was more open than θ says ends little more than this much wider than the model's. */
const WIDEST = 3;
/** The most that the upper lip of a broad smile still rises. */
const FURTHER_RISE = 1.8;
/** How far from a lip's edge the skin goes along. */
const REACH = { closing: 13, outline: 10, jaw: 30 };

/** Closed lips meet in a wavy line. As they part, their edges straighten into arcs that taper towards the corners. */
function stretchLips(moved: Mesh, from: Mesh, template: Mesh): void {
  const gap = gapOf(moved, INNER_LIPS);
  const parted = smoothstep(0, 5, gap - gapOf(from, INNER_LIPS)) * smoothstep(6, 1, gapOf(from, INNER_LIPS));
  if (!parted) return;
  const [[left, leftY], [right, rightY]] = pointsOf(moved, cornersOfOpening(INNER_LIPS));
  const middle = moved[3 * INNER_LIPS.upper[5]];
  [INNER_LIPS.upper, INNER_LIPS.lower].forEach((edge, lower) => {
    const points = pointsOf(moved, edge);
    const chord = points.map(([x]) => mix(leftY, rightY, clamp((x - left) / (right - left), 0, 1)));
    const arc = points.map(
      ([x]) => Math.max(0, 1 - ((x - middle) / ((x < middle ? left : right) - middle)) ** 2) ** LIP_TAPER[lower],
    );
    const height = sum(points.map(([, y], i) => (y - chord[i]) * arc[i])) / sum(arc.map((value) => value * value));
    const shifts = points.map(([, y], i) => STRAIGHTENING * parted * (chord[i] + height * arc[i] - y));
    widen(
      moved,
      template,
      INNER_LIPS,
      shifts.map((shift) => (lower ? shift : -shift)),
      1 - lower,
      REACH.outline,
    );
  });
}

/** A lip that is off the teeth already could uncover only gums. */
function limitRise(moved: Mesh, still: Mesh, template: Mesh): void {
  const open = smoothstep(4, 8, gapOf(still, INNER_LIPS));
  const drops = INNER_LIPS.upper.map((point, i, { length }) => {
    const rise = Math.max(0, still[3 * point + 1] - moved[3 * point + 1]);
    return -open * Math.sin((Math.PI * i) / (length - 1)) * (rise - FURTHER_RISE * Math.tanh(rise / FURTHER_RISE));
  });
  if (open) widen(moved, template, INNER_LIPS, drops, 1, REACH.closing);
}

function thickenLips(moved: Mesh, template: Mesh, amount: number): void {
  const before = moved.slice();
  const amounts = OUTER_LIPS.upper.map((_, i, { length }) => amount * Math.sin((Math.PI * i) / (length - 1)));
  widen(moved, template, OUTER_LIPS, amounts, 0.6, REACH.outline);
  for (const point of outlineOf(INNER_LIPS)) moved[3 * point + 1] = before[3 * point + 1];
}

/** The gap between the model's lips: with its mouth at rest, at the start, and edited. */
export type ModelGaps = [rest: number, start: number, edited: number];

/** `still` is the mesh before the expression moved it, and `smile` how much the smile has grown. */
export function shapeLips(
  moved: Mesh,
  still: Mesh,
  template: Mesh,
  [rest, start, edited]: ModelGaps,
  smile: number,
): void {
  const [own, gap] = [gapOf(still, INNER_LIPS), gapOf(moved, INNER_LIPS)];
  const [before, after] = [start, edited].map((each) => Math.max(0, each - rest - PARTED));
  // A mouth closes by the same share as the model's does, so that both shut together whatever their sizes.
  const closed =
    own * Math.max(0, 1 - (start - edited) / Math.max(before, CLOSING.share * (start - rest), CLOSING.least));
  const opened = mix(own + after - before, gap, smoothstep(2, 6, after - before));
  const wanted = edited < start ? closed : Math.min(opened, Math.max(own + 0.3 * (after - before), after + WIDEST));
  if (gap > wanted) narrow(moved, template, INNER_LIPS, 1 - wanted / gap, 0.5, REACH.closing);
  limitRise(moved, still, template);
  stretchLips(moved, still, template);
  if (smile < 0) thickenLips(moved, template, -THICKENING * smile);
  settle(moved, still, template, INNER_LIPS, 0.3, REACH.jaw);
}
