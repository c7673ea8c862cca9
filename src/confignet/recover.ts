import { clamp } from "../base/maths";
import type { Latent } from "../networks/plan";
import type { Theta } from "./parameters";
import type { FactorEncoder, SyntheticEncoder } from "./synthetic-encoder";

// Links store edits as differences from the θ found here, so these numbers are part of the link format.
const STEPS = 150;
const RATE = 0.2;
const MOMENTUM = 0.6;

/** ConfigNet's Algorithm 1, with momentum: gradient descent on |z − E_S(θ)|², clipping θ after each step. */
function recoverFactor(encoder: FactorEncoder, target: number[]): Float64Array {
  const { parameters } = encoder.factor;
  const theta = Float64Array.from(parameters, ({ mean }) => mean);
  const velocity = new Float64Array(theta.length);
  const gradient = new Float64Array(theta.length);
  const error = new Float64Array(target.length);
  for (let step = 0; step < STEPS; step++) {
    encoder.encode(theta, error);
    for (let i = 0; i < error.length; i++) error[i] = 2 * (error[i] - target[i]);
    encoder.backward(error, gradient);
    for (let i = 0; i < theta.length; i++) {
      const { min, max, spread } = parameters[i];
      const next = clamp(theta[i] + MOMENTUM * velocity[i] - RATE * spread * spread * gradient[i], min, max);
      velocity[i] = next - theta[i];
      theta[i] = next;
    }
  }
  return theta;
}

export function recoverTheta(encoders: SyntheticEncoder, { z, pose }: Latent): Theta {
  const theta: Theta = { "pose.yaw": pose[0], "pose.pitch": pose[1] };
  for (const encoder of encoders) {
    const { offset, size } = encoder.factor;
    recoverFactor(encoder, z.slice(offset, offset + size)).forEach((value, i) => (theta[encoder.ids[i]] = value));
  }
  return theta;
}
