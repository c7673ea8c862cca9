import type { Latent } from "../networks/plan";
import type { Theta } from "./parameters";
import type { SyntheticEncoder } from "./synthetic-encoder";

/** z₀ + E_S(θ) − E_S(θ₀): factors that `changed` leaves out keep their z exactly, whatever recovery missed. */
export function editLatent(encoders: SyntheticEncoder, origin: Latent, start: Theta, changed: Theta): Latent {
  const theta = { ...start, ...changed };
  const z = [...origin.z];
  for (const encoder of encoders) {
    if (!encoder.ids.some((id) => id in changed)) continue;
    const [before, after] = [start, theta].map((values) => encoder.encode(encoder.ids.map((id) => values[id])));
    after.forEach((value, i) => (z[encoder.factor.offset + i] += value - before[i]));
  }
  return { z, pose: ["pose.yaw", "pose.pitch"].map((id, i) => origin.pose[i] + (theta[id] - start[id])) };
}
