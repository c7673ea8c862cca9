import type { Mesh } from "../base/mesh";
import { type Weights, fetchWeights } from "../networks/weights";
import type { ModelSource } from "./files";
import type { Manifest } from "./manifest";
import { createMesher } from "./mesher";
import { type Parameter, type Theta, listParameters } from "./parameters";
import { type SyntheticEncoder, createSyntheticEncoder } from "./synthetic-encoder";

/** The small parts of a model, which every thread can afford to hold. */
export interface Model {
  manifest: Manifest;
  /** The generator's own. Edit modules add others: see `parametersOf`. */
  parameters: Map<string, Parameter>;
  encoders: SyntheticEncoder;
  mesh(theta: Theta): Mesh;
}

export const createModel = (manifest: Manifest, syntheticEncoder: Weights, mesh: Weights): Model => ({
  manifest,
  parameters: new Map(listParameters(manifest).map((parameter) => [parameter.id, parameter])),
  encoders: createSyntheticEncoder(manifest, syntheticEncoder),
  mesh: createMesher(manifest, mesh),
});

export async function loadModel(source: ModelSource): Promise<Model> {
  const { manifest } = source;
  const { syntheticEncoder, mesh } = manifest.files;
  const [encoderWeights, meshWeights] = await Promise.all(
    [syntheticEncoder, mesh].map((file) => fetchWeights(source, file)),
  );
  return createModel(manifest, encoderWeights, meshWeights);
}
