import { range } from "../../base/maths";
import type { Layer, Plan } from "../plan";
import { kronecker } from "../schemes";
import { convolutionCode } from "./convolution-code";
import denseCode from "./dense.wgsl?raw";
import { storageBuffer } from "./device";
import { type Kernel, createKernel, specialise, submit } from "./kernel";
import normaliseCode from "./normalise.wgsl?raw";
import packCode from "./pack.wgsl?raw";
import type { Resources } from "./resources";
import rotateCode from "./rotate.wgsl?raw";
import { type Tiling, shapeOf, slicesOf } from "./tiling";

/** A kernel and the buffers through which a change reaches it and leaves it. */
export interface Step {
  kernel: Kernel;
  reads: GPUBuffer[];
  writes: GPUBuffer[];
}

/** Values before their AdaIN, and the scale and shift of each slice that complete it. */
export interface Activation {
  values: GPUBuffer;
  affine: GPUBuffer;
}

export async function step(
  { device }: Resources,
  code: string,
  reads: GPUBuffer[],
  writes: GPUBuffer[],
  groups: Kernel["groups"],
): Promise<Step> {
  return { kernel: await createKernel(device, code, [...reads, ...writes], groups), reads, writes };
}

/** A scale and shift that change nothing until an AdaIN writes them. */
export const createAffine = (resources: Resources, channels: number): GPUBuffer =>
  resources.buffer(new Float32Array(range(slicesOf(channels)).flatMap(() => [1, 1, 1, 1, 0, 0, 0, 0])));

export const createActivation = (
  resources: Resources,
  size: number,
  volume: boolean,
  channels: number,
): Activation => ({
  values: resources.quads(size ** (volume ? 3 : 2) * slicesOf(channels)),
  affine: createAffine(resources, channels),
});

interface DenseOptions {
  slope?: number;
  /** Makes the output an activation: for each of its elements from `offset` on, the kernel column to put there. */
  layout?: { columns: number[]; offset: number };
}

export function denseStep(
  resources: Resources,
  name: string,
  input: GPUBuffer,
  output: GPUBuffer,
  { slope = 1, layout }: DenseOptions = {},
): Promise<Step> {
  const [rows, width] = resources.weights[`${name}/kernel`].shape;
  const { columns, offset } = layout ?? { columns: range(width / 4), offset: 0 };
  const lanes = 16;
  const code = specialise(
    denseCode,
    { Out: layout ? resources.precision : "f32" },
    { LANES: lanes, ROWS: rows, WIDTH: width / 4, COUNT: columns.length, OFFSET: offset, SLOPE: slope },
  );
  const constants = [
    resources.weight(`${name}/kernel`),
    resources.weight(`${name}/bias`),
    resources.buffer(new Uint32Array(columns)),
  ];
  return step(resources, code, [input, ...constants], [output], [Math.ceil(columns.length / lanes)]);
}

export function rotateStep(
  resources: Resources,
  layer: Layer,
  input: GPUBuffer,
  rows: GPUBuffer,
  output: GPUBuffer,
): Promise<Step> {
  const slices = slicesOf(layer.inputs);
  const code = specialise(rotateCode, { Real: resources.precision }, { SIZE: layer.inputSize, SLICES: slices });
  return step(resources, code, [input, rows], [output], [Math.ceil(layer.inputSize ** 3 / 64), slices]);
}

export interface LayerSteps {
  steps: Promise<Step>[];
  /** Lays the current weights out for the convolution. */
  pack(): Promise<void>;
}

/** `style` is the style of the layer's stage, if it has one. */
export function layerSteps(
  resources: Resources,
  plan: Pick<Plan, "slope" | "epsilon">,
  layer: Layer,
  tiling: Tiling,
  input: Activation,
  output: Activation,
  style?: GPUBuffer,
): LayerSteps {
  const { device, precision } = resources;
  const shape = shapeOf(layer, tiling);
  const slices = slicesOf(layer.outputs);
  const mixing = kronecker(shape.depth.taps, shape.y.taps, shape.x.taps);
  const paddedInputs = 4 * slicesOf(layer.inputs);
  const packed = resources.quads(slices * mixing.length * paddedInputs);
  const mixingBuffer = resources.buffer(new Float32Array(mixing.flat()));
  const parts = shape.depths * shape.groups;
  const partials = resources.buffer(32 * slices * parts);
  const bias = resources.weight(`${layer.name}/bias`);
  // The shader names these even where it does not read them, so some buffer must be bound.
  const noise = ["noise", "noiseStrength"].map((part) =>
    layer.noise ? resources.weight(`${layer.name}/${part}`) : bias,
  );

  const steps = [
    step(
      resources,
      convolutionCode(layer, tiling, shape, plan.slope, precision),
      [input.values, input.affine, packed, bias, ...noise],
      [output.values, partials],
      [shape.groups, slices / shape.slices, shape.depths],
    ),
  ];
  if (style) {
    const code = specialise(
      normaliseCode,
      {},
      {
        PARTS: parts,
        SLICES: slices,
        CELLS: shape.depths * layer.size ** 2,
        STYLE: layer.styleOffset / 4,
        EPSILON: plan.epsilon,
      },
    );
    steps.push(step(resources, code, [partials, style], [output.affine], [slices]));
  }

  const pack = async (): Promise<void> => {
    const depthTaps = shape.depth.taps.length;
    const products = mixing.length / depthTaps;
    const code = specialise(
      packCode,
      { Real: precision },
      {
        INPUTS: layer.inputs,
        PADDED_INPUTS: paddedInputs,
        OUTPUTS: layer.outputs,
        TAPS: mixing[0].length,
        PRODUCTS: products,
        DEPTH_TAPS: depthTaps,
      },
    );
    const kernel = storageBuffer(device, resources.weights[`${layer.name}/kernel`].data);
    const groups: Kernel["groups"] = [Math.ceil((paddedInputs * products) / 64), depthTaps, slices];
    submit(device, [await createKernel(device, code, [kernel, mixingBuffer, packed], groups)]);
    kernel.destroy();
  };
  return { steps, pack };
}
