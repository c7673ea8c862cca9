// A dial is one number that reads and writes θ: a raw slider, a linked pair, or a simple control such as Smile.
import { clamp, mean } from "../../base/maths";
import type { Theta } from "../../confignet/parameters";
import { type Limits, withinLimits } from "./limits";

export interface FaceState {
  start: Theta;
  theta: Theta;
  limits: Limits;
}

export interface Dial {
  label: string;
  /** Every parameter that it may change. */
  ids: string[];
  read(theta: Theta): number;
  range(face: FaceState): [number, number];
  /** The values that bring it to `value`. */
  write(face: FaceState, value: number): Theta;
}

export const both = (shape: string, value: number): Theta => ({
  [`expression.${shape}Left`]: value,
  [`expression.${shape}Right`]: value,
});

const average = (theta: Theta, ids: string[]): number => mean(ids.map((id) => theta[id]));

/** Moves parameters together. They keep their difference at the start, and meet at either end. */
export function linkedDial(label: string, ids: string[]): Dial {
  const range = ({ limits }: FaceState): [number, number] => [
    mean(ids.map((id) => limits[id][0])),
    mean(ids.map((id) => limits[id][1])),
  ];
  return {
    label,
    ids,
    read: (theta) => average(theta, ids),
    range,
    write(face, value) {
      const from = average(face.start, ids);
      const end = Number(value > from);
      const room = range(face)[end] - from;
      return Object.fromEntries(
        ids.map((id) => [
          id,
          face.start[id] + (room ? ((value - from) / room) * (face.limits[id][end] - face.start[id]) : value - from),
        ]),
      );
    },
  };
}

/** `followers` gives, for each other parameter, where it goes as the lead reaches its low and its high end. */
function ledDial(lead: Dial, followers: Record<string, [number | undefined, number | undefined]>): Dial {
  const follow = (face: FaceState, value: number): Theta => {
    const from = lead.read(face.start);
    const end = Number(value > from);
    const share = value === from ? 0 : clamp((value - from) / (lead.range(face)[end] - from), 0, 1);
    // A lead that starts near its end has little way to go, and so have its followers.
    const weight = Math.min(
      1,
      (2 * Math.abs(lead.range(face)[end] - from)) / (lead.range(face)[1] - lead.range(face)[0]),
    );
    return Object.fromEntries(
      Object.entries(followers).map(([id, ends]) => [
        id,
        share * weight * ((ends[end] ?? face.start[id]) - face.start[id]),
      ]),
    );
  };
  return {
    ...lead,
    ids: [...lead.ids, ...Object.keys(followers)],
    write(face, value) {
      const [before, after] = [lead.read(face.theta), value].map((each) => follow(face, each));
      // What other controls did to a follower stays. Rounding must not keep it from returning to its start.
      const moved = Object.keys(followers).map((id): [string, number] => {
        const own = face.theta[id] - face.start[id] - before[id];
        return [id, face.start[id] + after[id] + (Math.abs(own) < 1e-9 ? 0 : own)];
      });
      return { ...withinLimits(face.limits, Object.fromEntries(moved)), ...lead.write(face, value) };
    },
  };
}

/** One dial from two that pull opposite ways: first one lets go, then the other takes over. */
function opposedDial(label: string, down: Dial, up: Dial): Dial {
  const read = (theta: Theta): number => up.read(theta) - down.read(theta);
  return {
    label,
    ids: [...down.ids, ...up.ids],
    read,
    range: (face) => [up.range(face)[0] - down.range(face)[1], up.range(face)[1] - down.range(face)[0]],
    write(face, value) {
      const change = value - read(face.start);
      const [easing, pulling] = change > 0 ? [down, up] : [up, down];
      const eased = Math.min(Math.abs(change), easing.read(face.start) - easing.range(face)[0]);
      return {
        ...easing.write(face, easing.read(face.start) - eased),
        ...pulling.write(face, pulling.read(face.start) + Math.abs(change) - eased),
      };
    },
  };
}

const pair = (shape: string): Dial => linkedDial(shape, Object.keys(both(shape, 0)));

const followBoth = (shape: string, low: number | undefined, high: number | undefined) =>
  Object.fromEntries(Object.keys(both(shape, 0)).map((id): [string, [typeof low, typeof high]] => [id, [low, high]]));

const [BLINK_LEFT, BLINK_RIGHT] = Object.keys(both("eyeBlink", 0));

const wink: Dial = {
  label: "Wink",
  ids: [BLINK_LEFT, BLINK_RIGHT],
  read: (theta) => theta[BLINK_LEFT] - theta[BLINK_RIGHT],
  range: ({ start, limits }) => [
    start[BLINK_LEFT] - limits[BLINK_RIGHT][1],
    limits[BLINK_LEFT][1] - start[BLINK_RIGHT],
  ],
  write({ start }, value) {
    const change = value - wink.read(start);
    return {
      [BLINK_LEFT]: start[BLINK_LEFT] + Math.max(0, change),
      [BLINK_RIGHT]: start[BLINK_RIGHT] - Math.min(0, change),
    };
  },
};

export const EXPRESSION_DIALS: Dial[] = [
  ledDial(
    { ...pair("mouthSmile"), label: "Smile" },
    {
      ...followBoth("mouthUpperUp", 0, 0.55),
      ...followBoth("mouthLowerDown", 0, 0.12),
      ...followBoth("eyeSquint", 0.3, 0.6),
      ...followBoth("mouthPress", undefined, 0.03),
    },
  ),
  ledDial(linkedDial("Mouth open", ["expression.jawOpen"]), followBoth("mouthLowerDown", 0, 0.3)),
  opposedDial("Eyes open", pair("eyeBlink"), pair("eyeWide")),
  opposedDial(
    "Brows",
    pair("browDown"),
    ledDial(linkedDial("", ["expression.browInnerUp"]), followBoth("browOuterUp", undefined, 0.45)),
  ),
  wink,
];

export const POSE_DIALS = [
  linkedDial("Turn", ["pose.yaw"]),
  linkedDial("Nod", ["pose.pitch"]),
  linkedDial("Tilt", ["pose.roll"]),
];

export const PICTURE_DIALS = [linkedDial("Exposure", ["picture.exposure"]), linkedDial("Warmth", ["picture.warmth"])];
