import { clamp } from "../base/maths";
import type { Theta } from "../confignet/parameters";

/** The range in which each parameter looks right on one face. It always includes the start. */
export type Limits = Record<string, [number, number]>;

/** One face as its controls see it. */
export interface FaceState {
  start: Theta;
  theta: Theta;
  limits: Limits;
}

export const atStart = (face: FaceState): FaceState => ({ ...face, theta: face.start });

export const withinLimits = (limits: Limits, values: Theta): Theta =>
  Object.fromEntries(
    Object.entries(values).flatMap(([id, value]) => (id in limits ? [[id, clamp(value, ...limits[id])]] : [])),
  );
