import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Float16Array } from "@petamoriken/float16";
import { type WeightFile, type Weights, decodeWeights } from "../../src/networks/weights";
import type { Gan } from "./gan";

/** Writes `latent-gan.json` and `latent-gan.bin`, and returns the weights as rounded there. */
export function save({ generator: [first, second, output], linear }: Gan, folder: string): Weights {
  const tensors = Object.entries({ first, second, output, linear }).flatMap(([layer, { kernel, bias }]) => [
    { name: `${layer}/kernel`, shape: [kernel.rows, kernel.columns], values: kernel.to1DArray() },
    { name: `${layer}/bias`, shape: [bias.columns], values: bias.to1DArray() },
  ]);
  const bytes = new Uint8Array(new Float16Array(tensors.flatMap(({ values }) => values)).buffer as ArrayBuffer);
  const file: WeightFile = {
    paths: ["latent-gan.bin"],
    bytes: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
    weights: tensors.map(({ name, shape }) => ({ name, shape, dtype: "float32", quantization: { dtype: "float16" } })),
  };
  writeFileSync(join(folder, file.paths[0]), bytes);
  writeFileSync(join(folder, "latent-gan.json"), `${JSON.stringify(file, null, 2)}\n`);
  return decodeWeights(file, bytes.buffer);
}
