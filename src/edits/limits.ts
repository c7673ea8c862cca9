import type { Model } from "../confignet/model";
import type { Theta } from "../confignet/parameters";
import { listGroups } from "./catalogue";
import type { Limits } from "./face-state";
import { MODULES } from "./modules";

export function limitsFor(model: Model, start: Theta, inPhoto: boolean): Limits {
  const ofFace: Theta = Object.fromEntries(
    MODULES.flatMap(({ reach }) => Object.entries(reach?.(start, inPhoto) ?? {})),
  );
  const limits: Limits = {};
  for (const { parameters, range, reach } of listGroups(model).flatMap(({ sliders }) => sliders)) {
    for (const { id } of parameters) {
      const [from, farthest] = [start[id], ofFace[id] ?? reach[Number(inPhoto)]];
      limits[id] = [
        Math.min(from, Math.max(range[0], from - farthest)),
        Math.max(from, Math.min(range[1], from + farthest)),
      ];
    }
  }
  return limits;
}
