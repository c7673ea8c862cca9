// The generator as an ONNX graph, for ONNX Runtime's WebGPU provider. It is given every advantage that an export
// could give it: volumes as 2D convolutions, and the rotation's taps worked out beforehand.
import onnxProto from "onnx-proto";
import * as ort from "onnxruntime-web/webgpu";
import { range } from "../../src/base/maths";
import type { Frame } from "../../src/networks/frame";
import { type Latent, type Layer, type Plan, styleInput } from "../../src/networks/plan";
import { trilinearTaps } from "../../src/networks/tfjs/rotation";
import type { Weights } from "../../src/networks/weights";

const { onnx } = onnxProto;
const { FLOAT, INT32, INT64 } = onnx.TensorProto.DataType;
const { INT, INTS, FLOAT: REAL, STRING } = onnx.AttributeProto.AttributeType;

type Attributes = Record<string, number | number[] | string>;

function buildGraph(plan: Plan, weights: Weights): Uint8Array {
  const node: onnxProto.onnx.INodeProto[] = [];
  const initializer: onnxProto.onnx.ITensorProto[] = [];
  const input: onnxProto.onnx.IValueInfoProto[] = [];
  const valueInfo = (name: string, dims: number[], elemType = FLOAT) => ({
    name,
    type: { tensorType: { elemType, shape: { dim: dims.map((dimValue) => ({ dimValue })) } } },
  });
  const feed = (name: string, dims: number[], type = FLOAT): string => (input.push(valueInfo(name, dims, type)), name);
  const constant = (tensor: onnxProto.onnx.ITensorProto): string =>
    `c${initializer.push({ ...tensor, name: `c${initializer.length + 1}` })}`;
  const floats = (data: Float32Array, dims: number[]): string =>
    constant({ dataType: FLOAT, dims, rawData: new Uint8Array(data.buffer) });
  const ints = (...int64Data: number[]): string => constant({ dataType: INT64, dims: [int64Data.length], int64Data });
  const weight = (name: string, dims = weights[name].shape): string => floats(weights[name].data, dims);
  function op(opType: string, inputs: string[], attributes: Attributes = {}): string {
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (typeof value === "string") return { name, type: STRING, s: new TextEncoder().encode(value) };
      if (Array.isArray(value)) return { name, type: INTS, ints: value };
      return Number.isInteger(value) ? { name, type: INT, i: value } : { name, type: REAL, f: value };
    });
    return `n${node.push({ opType, input: inputs, output: [`n${node.length + 1}`], attribute })}`;
  }
  const reshape = (x: string, ...dims: number[]): string => op("Reshape", [x, ints(...dims)]);
  const transpose = (x: string, ...perm: number[]): string => op("Transpose", [x], { perm });
  const slice = (x: string, axis: number, from: number, count: number): string =>
    op("Slice", [x, ints(from), ints(from + count), ints(axis)]);
  const lrelu = (x: string): string => op("LeakyRelu", [x], { alpha: plan.slope });
  const dense = (name: string, x: string): string => op("Gemm", [x, weight(`${name}/kernel`), weight(`${name}/bias`)]);
  const double = (x: string): string =>
    op("Resize", [x, "", floats(Float32Array.of(1, 1, 2, 2), [4])], {
      mode: "nearest",
      coordinate_transformation_mode: "asymmetric",
      nearest_mode: "floor",
    });

  const styles = plan.stageInputs.map((_, stage) =>
    dense(
      `style${stage}/output`,
      lrelu(dense(`style${stage}/hidden`, feed(`style${stage}`, [1, weights[`style${stage}/hidden/kernel`].shape[0]]))),
    ),
  );

  function layer(
    before: string,
    { name, volume, upsample, size, kernel, inputs, outputs, noise, activate, stage, styleOffset }: Layer,
  ): string {
    let x = upsample ? double(before) : before;
    const depthTaps = volume ? kernel : 1;
    if (volume) {
      if (upsample) x = reshape(op("Concat", [x, x], { axis: 1 }), size, inputs, size, size);
      const padded = op("Pad", [x, ints(1, 0, 0, 0, 1, 0, 0, 0)]);
      x = op(
        "Concat",
        range(depthTaps).map((tap) => slice(padded, 0, tap, size)),
        { axis: 1 },
      );
    }
    const filter = transpose(weight(`${name}/kernel`, [depthTaps, kernel, kernel, inputs, outputs]), 4, 0, 3, 1, 2);
    x = op("Conv", [x, reshape(filter, outputs, depthTaps * inputs, kernel, kernel), weight(`${name}/bias`)], {
      pads: range(4).map(() => kernel >> 1),
    });
    if (noise)
      x = op("Add", [x, op("Mul", [weight(`${name}/noise`), weight(`${name}/noiseStrength`, [outputs, 1, 1])])]);
    if (activate) x = lrelu(x);
    if (stage === null) return x;
    const [gain, shift] = [0, outputs].map((from) =>
      reshape(slice(styles[stage], 1, styleOffset + from, outputs), outputs),
    );
    const normalise = (planes: string): string =>
      op("InstanceNormalization", [planes, op("Add", [gain, floats(Float32Array.of(1), [1])]), shift], {
        epsilon: plan.epsilon,
      });
    if (!volume) return normalise(x);
    return transpose(
      reshape(normalise(reshape(transpose(x, 1, 0, 2, 3), 1, outputs, -1, size)), outputs, size, size, size),
      1,
      0,
      2,
      3,
    );
  }

  const [seed, backdrop] = (["seed", "backdrop"] as const).map((name) => {
    const { inputs, size, channels } = plan[name];
    return transpose(reshape(dense(name, feed(name, [1, inputs])), -1, size, size, channels), 0, 3, 1, 2);
  });
  const { inputSize: size, inputs: channels } = plan.afterRotation[0];
  const voxels = reshape(transpose(plan.beforeRotation.reduce(layer, seed), 0, 2, 3, 1), -1, channels);
  const corners = op("Mul", [
    op("Gather", [voxels, feed("sources", [size ** 3, 8], INT32)]),
    feed("shares", [size ** 3, 8, 1]),
  ]);
  const rotated = transpose(reshape(op("ReduceSum", [corners, ints(1)]), size, size, size, channels), 0, 3, 1, 2);
  const flat = op("Concat", [reshape(plan.afterRotation.reduce(layer, rotated), 1, -1, size, size), double(backdrop)], {
    axis: 1,
  });
  const frame = op("Sigmoid", [
    op("Mul", [transpose(plan.image.reduce(layer, flat), 0, 2, 3, 1), floats(Float32Array.of(2, 2, 2, 1, 1), [5])]),
  ]);
  const output = [valueInfo(frame, [1, plan.imageSize, plan.imageSize, 5])];
  return onnx.ModelProto.encode({
    irVersion: 8,
    opsetImport: [{ version: 17 }],
    graph: { name: "generator", node, initializer, input, output },
  }).finish();
}

/** ONNX Runtime uploads from shared memory, which browsers accept and Dawn's Node binding does not. */
function copySharedUploads(): void {
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...rest) {
    const shared = data instanceof Uint8Array && data.buffer instanceof SharedArrayBuffer;
    return writeBuffer.call(this, buffer, offset, shared ? new Uint8Array(data) : data, ...rest);
  };
}

export async function createOnnxGenerator(plan: Plan, weights: Weights): Promise<(latent: Latent) => Promise<Frame>> {
  copySharedUploads();
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(buildGraph(plan, weights), {
    executionProviders: ["webgpu"],
    logSeverityLevel: 3,
  });
  const row = (values: number[]) => new ort.Tensor(new Float32Array(values), [1, values.length]);
  const taps = new Map<Latent, ReturnType<typeof trilinearTaps>>();
  return async (latent) => {
    const { sources, shares } = taps.get(latent) ?? trilinearTaps(plan.afterRotation[0].inputSize, latent.pose);
    taps.set(latent, { sources, shares });
    const results = await session.run({
      ...Object.fromEntries(
        plan.stageInputs.map((_, stage) => [`style${stage}`, row(styleInput(plan, latent, stage))]),
      ),
      seed: row(latent.z.slice(0, plan.seed.inputs)),
      backdrop: row(latent.z.slice(0, plan.backdrop.inputs)),
      sources: new ort.Tensor(sources, [sources.length / 8, 8]),
      shares: new ort.Tensor(shares, [shares.length / 8, 8, 1]),
    });
    return { size: plan.imageSize, data: results[session.outputNames[0]].data as Float32Array };
  };
}
