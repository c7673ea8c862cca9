import { smoothstep } from "../base/maths";
import type { Theta } from "./parameters";

export type Side = "Left" | "Right";

const EYE_SHAPES = ["eyeBlink", "eyeSquint", "eyeWide"];

/**
 * The generator half closes one eye with the other, so each eye is taken from a frame in which both do as it does.
 * Returns the changes for that frame. While the eyes move nearly alike, both sides get `changed` and share a frame.
 */
export function changesForSide(start: Theta, changed: Theta, side: Side): Theta {
  const result = { ...changed };
  for (const shape of EYE_SHAPES) {
    const [own, other] = [side, side === "Left" ? "Right" : "Left"].map((name) => `expression.${shape}${name}`);
    const [ownChange, otherChange] = [own, other].map((id) => (changed[id] ?? start[id]) - start[id]);
    const gap = ownChange - otherChange;
    const share = smoothstep(0.12, 0.3, Math.abs(gap));
    if (share > 0) result[other] = start[other] + otherChange + share * gap;
  }
  return result;
}
