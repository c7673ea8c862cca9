import { getFloat16 } from "@petamoriken/float16";
import * as v from "valibot";
import { type CheckedFile, type FileSource, type Progress, fetchChecked } from "../base/download";
import { count } from "../base/schemas";

export const weightFile = v.object({
  paths: v.tuple([v.pipe(v.string(), v.regex(/^[\w-]+\.bin$/))]),
  bytes: count,
  sha256: v.pipe(v.string(), v.hash(["sha256"])),
  weights: v.array(
    v.object({
      name: v.string(),
      shape: v.array(count),
      quantization: v.optional(v.object({ dtype: v.literal("float16") })),
    }),
  ),
});

export type WeightFile = v.InferOutput<typeof weightFile>;

export interface Weight {
  shape: number[];
  data: Float32Array<ArrayBuffer>;
}
export type Weights = Record<string, Weight>;

let halves: Float32Array | undefined;

/** Every float16 by its bits: a look-up is ten times faster than converting each of 11 million weights. */
function halfTable(): Float32Array {
  const bits = new DataView(Uint16Array.from({ length: 1 << 16 }, (_, i) => i).buffer);
  return Float32Array.from({ length: 1 << 16 }, (_, i) => getFloat16(bits, 2 * i, true));
}

function widen(bits: Uint16Array): Float32Array<ArrayBuffer> {
  const table = (halves ??= halfTable());
  const data = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) data[i] = table[bits[i]];
  return data;
}

/** Reads a TensorFlow.js weight group without loading TensorFlow.js, which the WGSL path never needs. */
export function decodeWeights(file: Pick<WeightFile, "weights">, bytes: ArrayBuffer): Weights {
  const weights: Weights = {};
  let offset = 0;
  for (const { name, shape, quantization } of file.weights) {
    const length = shape.reduce((a, b) => a * b, 1);
    const data = quantization
      ? widen(new Uint16Array(bytes, offset, length))
      : new Float32Array(bytes.slice(offset, offset + 4 * length));
    weights[name] = { shape, data };
    offset += length * (quantization ? 2 : 4);
  }
  return weights;
}

export const locate = ({ folder, cache }: FileSource, { paths, bytes, sha256 }: WeightFile): CheckedFile => ({
  url: folder + paths[0],
  bytes,
  sha256,
  cache,
});

export const fetchWeights = async (source: FileSource, file: WeightFile, onProgress?: Progress): Promise<Weights> =>
  decodeWeights(file, await fetchChecked(locate(source, file), onProgress));
