import type { Layer } from "../plan";
import { type Dimensions, type FeatureMap, type UNet, type UNetSpec, lastReadBy, planRun } from "../unet";
import type { Weights } from "../weights";
import { type Precision, checked, createReader, write } from "./device";
import { COPY, type GpuTensor, elementwiseStep, expressionOf } from "./elementwise";
import { submit } from "./kernel";
import { Resources } from "./resources";
import { type LayerSteps, type Step, createAffine, layerSteps } from "./steps";
import { candidates, slicesOf } from "./tiling";

type Run = (input: Float32Array) => Promise<FeatureMap>;

function convolutionSteps(
  resources: Resources,
  { name, downsample, slope }: { name: string; downsample: boolean; slope: number },
  input: GpuTensor,
  output: GpuTensor,
): LayerSteps {
  const [[inputHeight, inputSize, inputs], [, size, outputs]] = [input.dimensions, output.dimensions];
  const kernel = resources.weights[`${name}/kernel`].shape[0] === 1 ? 1 : 3;
  const plain = { volume: false, upsample: false, noise: false, stage: null, styleOffset: 0, activate: true };
  const layer: Layer = { ...plain, name, kernel, downsample, inputs, outputs, size, inputSize, inputHeight };
  const affine = createAffine(resources, inputs);
  const [from, to] = [input, output].map(({ buffer }) => ({ values: buffer, affine }));
  return layerSteps(resources, { slope, epsilon: 0 }, layer, candidates(layer)[0], from, to);
}

/** Allocates every buffer and compiles every kernel for one size of input. */
async function build(resources: Resources, spec: UNetSpec, sizes: Dimensions[]): Promise<Run> {
  // A buffer that nothing reads any more serves a later tensor of its size.
  const free: GpuTensor[] = [];
  const quadsIn = ([height, width, channels]: Dimensions): number => height * width * slicesOf(channels);
  const allocate = (dimensions: Dimensions): GpuTensor => {
    const at = free.findIndex((tensor) => quadsIn(tensor.dimensions) === quadsIn(dimensions));
    const buffer = at < 0 ? resources.quads(quadsIn(dimensions)) : free.splice(at, 1)[0].buffer;
    return { buffer, dimensions, sliced: true };
  };
  const [input, output] = [sizes[0], sizes[spec.operations.length]].map((dimensions): GpuTensor => {
    return { buffer: resources.buffer(dimensions.reduce((a, b) => a * b, 4)), dimensions, sliced: false };
  });

  const tensors = [allocate(sizes[0])];
  const steps: Promise<Step>[] = [elementwiseStep(resources, COPY, [input], tensors[0])];
  const packing: Promise<void>[] = [];
  spec.operations.forEach((operation, position) => {
    const result = allocate(sizes[position + 1]);
    const inputs =
      operation.op === "constant"
        ? [{ ...result, buffer: resources.weight(operation.name), sliced: false }]
        : operation.inputs.map((tensor) => tensors[tensor]);
    if (operation.op === "convolve") {
      const convolution = convolutionSteps(resources, operation, inputs[0], result);
      steps.push(...convolution.steps);
      packing.push(convolution.pack());
    } else steps.push(elementwiseStep(resources, expressionOf(operation), inputs, result));
    tensors.push(result);
    free.push(...lastReadBy(spec, position).map((tensor) => tensors[tensor]));
  });
  steps.push(elementwiseStep(resources, COPY, tensors.slice(-1), output));

  const { device } = resources;
  const reader = createReader(device, output.buffer);
  resources.own(reader.staging);
  const [compiled] = await Promise.all([Promise.all(steps), ...packing]);
  const kernels = compiled.map(({ kernel }) => kernel);
  const [height, width, channels] = output.dimensions;
  return async (data) => {
    write(device, input.buffer, data);
    submit(device, kernels);
    return { height, width, channels, data: new Float32Array(await reader.read()) };
  };
}

/** A U-Net on our own WGSL kernels. It keeps its buffers for the last size of input. */
export class WgslUNet implements UNet {
  private resources?: Resources;
  private built?: { size: string; run: Run };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly device: GPUDevice,
    private readonly spec: UNetSpec,
    private readonly weights: Weights,
    private readonly precision: Precision,
  ) {}

  async run(input: Float32Array, height: number, width: number): Promise<FeatureMap> {
    const sizes = planRun(this.spec, input, height, width);
    // The caller may reuse its array while this call waits for its turn.
    const data = input.slice();
    return this.inTurn(async () => {
      const run = await this.prepare(sizes);
      return checked(this.device, () => run(data));
    });
  }

  /** Lets the calls that have begun finish first. */
  dispose(): void {
    void this.inTurn(async () => this.release());
  }

  private async prepare(sizes: Dimensions[]): Promise<Run> {
    const size = sizes[0].join();
    if (this.built?.size !== size) {
      this.release();
      const resources = (this.resources = new Resources(this.device, this.precision, this.weights));
      this.built = { size, run: await checked(this.device, () => build(resources, this.spec, sizes)) };
    }
    return this.built.run;
  }

  private release(): void {
    this.resources?.dispose();
    this.resources = this.built = undefined;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }
}
