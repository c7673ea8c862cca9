import type { Model } from "../../confignet/model";
import { clamp } from "../../base/maths";
import type { Theta } from "../../confignet/parameters";
import { listGroups } from "./catalogue";

/** The range in which each parameter looks right on one face. It always includes the start. */
export type Limits = Record<string, [number, number]>;

/** In radians from the start. Past these a generated head leaves its hair behind, and a photo runs out of cheek. */
function poseReach(start: Theta, inPhoto: boolean): Theta {
  if (!inPhoto) return { "pose.yaw": 0.35, "pose.pitch": 0.3 };
  // The more a face is turned already, the less of its far side the photo has.
  const room = (id: string): number => clamp(1.25 - Math.abs(start[id]), 0.5, 1);
  return { "pose.yaw": 0.35 * room("pose.yaw"), "pose.pitch": 0.22 * room("pose.pitch"), "pose.roll": 0.18 };
}

export function limitsFor(model: Model, start: Theta, inPhoto: boolean): Limits {
  const pose = poseReach(start, inPhoto);
  const limits: Limits = {};
  for (const { parameters, range, reach } of listGroups(model).flatMap(({ sliders }) => sliders)) {
    for (const { id } of parameters) {
      const [from, farthest] = [start[id], pose[id] ?? reach[Number(inPhoto)]];
      limits[id] = [
        Math.min(from, Math.max(range[0], from - farthest)),
        Math.max(from, Math.min(range[1], from + farthest)),
      ];
    }
  }
  return limits;
}

export const withinLimits = (limits: Limits, values: Theta): Theta =>
  Object.fromEntries(
    Object.entries(values).flatMap(([id, value]) => (id in limits ? [[id, clamp(value, ...limits[id])]] : [])),
  );
