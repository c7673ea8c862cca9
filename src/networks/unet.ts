// U-Nets as both executors run them, and how a manifest describes them. See docs/networks.md.
import * as v from "valibot";
import { count, index, real } from "../base/schemas";
import { weightFile } from "./weights";

const one = v.tuple([index]);
/** Of a leaky ReLU: 0 is a ReLU, and 1 is no activation. */
const slope = v.pipe(real, v.minValue(0), v.maxValue(1));

/** `inputs` are tensors: 0 is the network's input, and i + 1 the result of operation i. */
const operation = v.variant("op", [
  v.object({ op: v.literal("convolve"), inputs: one, name: v.string(), downsample: v.boolean(), slope }),
  v.object({ op: v.literal("activate"), inputs: one, slope }),
  v.object({ op: v.literal("constant"), inputs: v.tuple([]), name: v.string() }),
  v.object({ op: v.literal("slice"), inputs: one, start: index, count }),
  v.object({ op: v.picklist(["add", "multiply"]), inputs: v.tuple([index, index]) }),
  v.object({ op: v.picklist(["nearest", "bilinear", "shuffle", "unshuffle"]), inputs: one }),
]);

export const unetSpec = v.object({
  /** The input that it was trained for. */
  input: v.object({ height: count, width: count, channels: count }),
  operations: v.pipe(v.array(operation), v.nonEmpty()),
  file: weightFile,
});

export type Operation = v.InferOutput<typeof operation>;
export type UNetSpec = v.InferOutput<typeof unetSpec>;
export type Dimensions = [height: number, width: number, channels: number];

/** Row by row, with each cell's channels together. */
export interface FeatureMap {
  height: number;
  width: number;
  channels: number;
  data: Float32Array;
}

export interface UNet {
  /** Rejects a size that the network cannot take. Calls may overlap. */
  run(input: Float32Array, height: number, width: number): Promise<FeatureMap>;
  dispose(): void;
}

/** Undefined if the operation cannot take such inputs, or lacks its weights. */
function resultOf(operation: Operation, inputs: Dimensions[], file: UNetSpec["file"]): Dimensions | undefined {
  const weight = (name: string): number[] => file.weights.find((entry) => entry.name === name)?.shape ?? [];
  const provided = (fits: boolean, ...[a, b, c]: number[]): Dimensions | undefined => (fits ? [a, b, c] : undefined);
  if (operation.op === "constant") return provided(weight(operation.name).length === 3, ...weight(operation.name));
  const [first, second] = inputs;
  const [height, width, channels] = first;
  // Strides and Winograd's scheme both take cells in pairs.
  const even = height % 2 === 0 && width % 2 === 0;
  switch (operation.op) {
    case "convolve": {
      const [kernel, bias] = ["kernel", "bias"].map((part) => weight(`${operation.name}/${part}`));
      const [side, stride] = [kernel[0], operation.downsample ? 2 : 1];
      const fits = bias.length === 1 && kernel.join() === [side, side, channels, ...bias].join();
      return provided(fits && (side === 3 ? even : side * stride === 1), height / stride, width / stride, bias[0]);
    }
    case "activate":
      return first;
    case "slice":
      return provided(operation.start + operation.count <= channels, height, width, operation.count);
    case "add":
    case "multiply":
      return provided(
        first.every((length, axis) => length === second[axis] || length === 1 || second[axis] === 1),
        ...first.map((length, axis) => Math.max(length, second[axis])),
      );
    case "nearest":
    case "bilinear":
      return [2 * height, 2 * width, channels];
    case "shuffle":
      return provided(channels % 4 === 0, 2 * height, 2 * width, channels / 4);
    case "unshuffle":
      return provided(even, height / 2, width / 2, 4 * channels);
  }
}

/** Every tensor's dimensions, or undefined if the network cannot take an input of this size. */
export function inferDimensions(spec: UNetSpec, height: number, width: number): Dimensions[] | undefined {
  const tensors: Dimensions[] = [[height, width, spec.input.channels]];
  for (const operation of spec.operations) {
    const inputs = operation.inputs.map((tensor) => tensors[tensor]);
    const result = inputs.every(Boolean) && resultOf(operation, inputs, spec.file);
    if (!result) return undefined;
    tensors.push(result);
  }
  return tensors;
}

/** Every tensor's dimensions for one call of `run`. */
export function planRun(spec: UNetSpec, input: Float32Array, height: number, width: number): Dimensions[] {
  const tensors = v.is(count, height) && v.is(count, width) && inferDimensions(spec, height, width);
  if (!tensors) throw new Error(`This network cannot take an input ${height} high and ${width} wide.`);
  const length = height * width * spec.input.channels;
  if (input.length !== length) throw new Error(`This network's input needs ${length} numbers, not ${input.length}.`);
  return tensors;
}

/** The tensors that nothing reads after the operation at `position`. */
export const lastReadBy = ({ operations }: UNetSpec, position: number): number[] =>
  [...new Set<number>(operations[position].inputs)].filter(
    (tensor) => operations.findLastIndex(({ inputs }) => inputs.some((input) => input === tensor)) === position,
  );
