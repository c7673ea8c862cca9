import type { RealEncoder } from "../confignet/real-encoder";
import { type JudgeNetworks, type Verdict, judge } from "../vision/judge";

/** All that the report needs of one picture. */
export interface Measurement extends Verdict {
  /** E_R's z. */
  features: ArrayLike<number>;
  /** E_R's yaw and pitch, in radians. */
  pose: number[];
}

/** `rgb` is an aligned square in 0..1, at the model's image size. */
export async function measure(networks: JudgeNetworks, encoder: RealEncoder, rgb: Float32Array): Promise<Measurement> {
  const { z, pose } = await encoder.encode(rgb, Math.sqrt(rgb.length / 3));
  return { ...judge(networks, rgb), features: z, pose };
}
