import { FRAME, type Mesh } from "../base/mesh";
import type { Weights } from "../networks/weights";
import type { Manifest } from "./manifest";
import type { Theta } from "./parameters";

const MESH_FACTORS = ["head_shape", "expression", "eye_rotation"];

/** Where the generator draws the mesh for a θ. Neither the θ nor the mesh may be changed afterwards. */
export function createMesher(manifest: Manifest, weights: Weights): (theta: Theta) => Mesh {
  const { shape, data: kernel } = weights["mesh/kernel"];
  const ids = MESH_FACTORS.flatMap((name) =>
    (manifest.factors.find((factor) => factor.name === name)?.parameters ?? []).map((p) => `${name}.${p.name}`),
  );
  const scale = FRAME / manifest.imageSize;
  // A face's start is asked for again on every frame.
  const known = new WeakMap<Theta, Mesh>();
  return (theta) => {
    const cached = known.get(theta);
    if (cached) return cached;
    const { "pose.yaw": yaw, "pose.pitch": pitch } = theta;
    const base = [1, yaw, pitch, yaw * yaw, pitch * pitch, ...ids.map((id) => theta[id])];
    const features = [1, yaw, pitch].flatMap((term) => base.map((value) => value * term * scale));
    const points = new Float32Array(shape[1]);
    features.forEach((feature, row) => {
      for (let i = 0, at = row * points.length; i < points.length; i++) points[i] += feature * kernel[at + i];
    });
    known.set(theta, points);
    return points;
  };
}
