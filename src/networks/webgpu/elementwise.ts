import type { Dimensions, Operation } from "../unet";
import template from "./elementwise.wgsl?raw";
import { specialise } from "./kernel";
import type { Resources } from "./resources";
import { type Step, step } from "./steps";
import { WORKGROUP, slicesOf } from "./tiling";

export interface GpuTensor {
  buffer: GPUBuffer;
  dimensions: Dimensions;
  /** Laid out for the convolution, in the executor's precision. Otherwise it is float32, channels last. */
  sliced: boolean;
}

/** Changes only the layout. */
export const COPY = "a(x, y, c)";

/** The output at (x, y, c), in WGSL. */
export function expressionOf(operation: Exclude<Operation, { op: "convolve" }>): string {
  switch (operation.op) {
    case "constant":
      return COPY;
    case "activate":
      return `max(a(x, y, c), a(x, y, c) * ${operation.slope})`;
    case "slice":
      return `a(x, y, c + ${operation.start})`;
    case "add":
      return "a(x, y, c) + b(x, y, c)";
    case "multiply":
      return "a(x, y, c) * b(x, y, c)";
    case "nearest":
      return "a(x / 2, y / 2, c)";
    case "bilinear":
      return "bilinear(x, y, c)";
    case "shuffle":
      return "a(x / 2, y / 2, 4 * c + y % 2 * 2 + x % 2)";
    case "unshuffle":
      return "a(2 * x + c % 2, 2 * y + c / 2 % 2, c / 4)";
  }
}

export function elementwiseStep(
  resources: Resources,
  expression: string,
  inputs: GpuTensor[],
  output: GpuTensor,
): Promise<Step> {
  const typeOf = ({ sliced }: GpuTensor): string => (sliced ? "Real" : "f32");
  const readers = inputs.map((input, i) => {
    const [height, width, channels] = input.dimensions;
    return `@group(0) @binding(${i}) var<storage> input${i}: array<${typeOf(input)}>;
      fn ${"ab"[i]}(x: i32, y: i32, c: i32) -> f32 {
        return f32(input${i}[clampedOffset(vec3(${width}, ${height}, ${channels}), ${input.sliced}, x, y, c)]);
      }`;
  });
  const [height, width, channels] = output.dimensions;
  const code = specialise(
    `${readers.join("\n")}
    @group(0) @binding(${inputs.length}) var<storage, read_write> output: array<Out>;
    fn value(x: i32, y: i32, c: i32) -> f32 { return ${expression}; }
    ${template}`,
    { Real: resources.precision, Out: typeOf(output) },
    { WORKGROUP, WIDTH: width, HEIGHT: height, CHANNELS: channels, SLICED: output.sliced },
  );
  const reads = inputs.map(({ buffer }) => buffer);
  return step(
    resources,
    code,
    reads,
    [output.buffer],
    [Math.ceil((4 * width) / WORKGROUP), height, slicesOf(channels)],
  );
}
