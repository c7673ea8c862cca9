import { Float16Array } from "@petamoriken/float16";
import { type WeightFile, type Weights, decodeWeights } from "../networks/weights";

/** A face's tuned z and weights. As a Blob the weights can rest on disk: only the face being drawn is unpacked. */
export interface Refinement {
  id: string;
  z: number[];
  weights: WeightFile["weights"];
  data: Blob;
}

export function packRefinement(z: number[], tuned: Weights): Refinement {
  const entries = Object.entries(tuned);
  return {
    id: crypto.randomUUID(),
    z,
    weights: entries.map(([name, { shape }]) => ({ name, shape, quantization: { dtype: "float16" } })),
    data: new Blob(entries.map(([, { data }]) => new Float16Array(data).buffer as ArrayBuffer)),
  };
}

export const unpackRefinement = async (refinement: Refinement): Promise<Weights> =>
  decodeWeights(refinement, await refinement.data.arrayBuffer());
