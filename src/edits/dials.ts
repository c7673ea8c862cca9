// A dial is one number that reads and writes θ: a raw slider, a linked pair, or a simple control such as Smile.
import { pick } from "es-toolkit";
import { clamp, mean } from "../base/maths";
import type { Theta } from "../confignet/parameters";
import { type FaceState, atStart, withinLimits } from "./face-state";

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

/** Below this, two values differ only by rounding. */
export const ROUNDING = 1e-6;

/**
 * A dial from a path that starts at `face.start`. Once another control has moved one of its parameters off that path,
 * the path starts from the present values instead, so that what that control did stays.
 */
export function pathDial({ path, ...dial }: Omit<Dial, "write"> & { path: Dial["write"] }): Dial {
  return {
    ...dial,
    write(face, value) {
      const here = path(face, dial.read(face.theta));
      const onPath = Object.keys(here).every((id) => Math.abs(here[id] - face.theta[id]) < ROUNDING);
      return path(onPath ? face : { ...face, start: face.theta }, value);
    },
  };
}

/** Moves parameters together. They keep their difference at the start, and meet at either end. */
export function linkedDial(label: string, ids: string[]): Dial {
  const range = ({ limits }: FaceState): [number, number] => [
    mean(ids.map((id) => limits[id][0])),
    mean(ids.map((id) => limits[id][1])),
  ];
  return pathDial({
    label,
    ids,
    read: (theta) => average(theta, ids),
    range,
    path(face, value) {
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
  });
}

/** `followers` gives, for each other parameter, where it goes as the lead reaches its low and its high end. */
export function ledDial(lead: Dial, followers: Record<string, [number | undefined, number | undefined]>): Dial {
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
export function opposedDial(label: string, down: Dial, up: Dial): Dial {
  const read = (theta: Theta): number => up.read(theta) - down.read(theta);
  return pathDial({
    label,
    ids: [...down.ids, ...up.ids],
    read,
    range: (face) => [up.range(face)[0] - down.range(face)[1], up.range(face)[1] - down.range(face)[0]],
    path(face, value) {
      const change = value - read(face.start);
      const [easing, pulling] = change > 0 ? [down, up] : [up, down];
      const eased = Math.min(Math.abs(change), easing.read(face.start) - easing.range(face)[0]);
      return {
        ...easing.write(face, easing.read(face.start) - eased),
        ...pulling.write(face, pulling.read(face.start) + Math.abs(change) - eased),
      };
    },
  });
}

/** The values that undo one dial, and leave what its `siblings` did to the parameters that they share with it. */
export function resetDial(face: FaceState, dial: Dial, siblings: Dial[] = []): Theta {
  const fresh = atStart(face);
  const alone = { ...face.start, ...dial.write(fresh, dial.read(face.theta)) };
  const values = pick(face.start, dial.ids);
  for (const other of siblings) {
    const value = other.read(face.theta);
    if (Math.abs(value - other.read(alone)) > ROUNDING)
      Object.assign(values, pick(other.write(fresh, value), dial.ids));
  }
  return values;
}
