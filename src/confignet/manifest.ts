import * as v from "valibot";
import { count, index, real } from "../base/schemas";
import { generatorSpec } from "../networks/spec";
import { weightFile } from "../networks/weights";

const parameter = v.object({ name: v.string(), min: real, max: real, low: real, high: real, mean: real, spread: real });

const manifest = v.object({
  format: v.literal(1),
  id: v.pipe(v.string(), v.regex(/^[0-9a-f]{8}$/)),
  imageSize: count,
  latentSize: count,
  pose: v.tuple([parameter, parameter]),
  detail: v.object({ size: count }),
  factors: v.array(
    v.object({
      name: v.string(),
      offset: index,
      size: count,
      stage: index,
      units: v.picklist(["raw", "unit", "score", "pca", "sphere"]),
      parameters: v.array(parameter),
    }),
  ),
  generator: generatorSpec,
  files: v.object({ generator: weightFile, syntheticEncoder: weightFile, realEncoder: weightFile, mesh: weightFile }),
});

export type Manifest = v.InferOutput<typeof manifest>;
export type Factor = Manifest["factors"][number];
export type ParameterSpec = v.InferOutput<typeof parameter>;

export function parseManifest(json: unknown): Manifest {
  const result = v.safeParse(manifest, json);
  if (result.success) return result.output;
  throw new Error(`The model's manifest is not valid at "${v.getDotPath(result.issues[0]) ?? "its top level"}".`);
}
