import { range } from "../../base/maths";
import { FRAME_CHANNELS } from "../frame";
import { type Latent, type Layer, type Plan, type Source, rotationRows, styleInput } from "../plan";
import finishCode from "./finish.wgsl?raw";
import { specialise } from "./kernel";
import type { Resources } from "./resources";
import { type Activation, type Step, createActivation, denseStep, layerSteps, rotateStep, step } from "./steps";
import { type Tiling, candidates, slicesOf } from "./tiling";

export type Tilings = Partial<Record<string, Tiling>>;

/** A buffer that is filled from the latent. */
export interface Input {
  buffer: GPUBuffer;
  select(latent: Latent): number[];
}

export interface Graph {
  inputs: Input[];
  steps: Step[];
  pack(): Promise<unknown>;
  frame: GPUBuffer;
  pixels: GPUBuffer;
}

/** For each element of a [depth][slice][y][x] grid, its column in a channels-last source that is `zoom` times coarser. */
function sourceColumns({ size, channels }: Source, depths: number, zoom: number): number[] {
  const slices = slicesOf(channels);
  const cells = range(size * zoom).map((cell) => Math.floor(cell / zoom));
  return range(depths).flatMap((depth) =>
    range(slices).flatMap((slice) =>
      cells.flatMap((y) => cells.map((x) => ((depth * size + y) * size + x) * slices + slice)),
    ),
  );
}

/** Allocates every buffer and compiles every kernel of the plan. */
export async function buildGraph(resources: Resources, plan: Plan, tilings: Tilings): Promise<Graph> {
  const inputs: Input[] = [];
  const steps: Promise<Step>[] = [];
  const packers: (() => Promise<void>)[] = [];
  const addInput = (length: number, select: Input["select"]): GPUBuffer => {
    inputs.push({ buffer: resources.buffer(4 * length), select });
    return inputs[inputs.length - 1].buffer;
  };
  const addSource = (name: "seed" | "backdrop", output: GPUBuffer, columns: number[], offset: number): void => {
    const input = addInput(plan[name].inputs, ({ z }) => z.slice(0, plan[name].inputs));
    steps.push(denseStep(resources, name, input, output, { layout: { columns, offset } }));
  };

  const styles = plan.stageInputs.map((_, stage) => {
    const [[length, width], [, outputs]] = ["hidden", "output"].map(
      (part) => resources.weights[`style${stage}/${part}/kernel`].shape,
    );
    const input = addInput(length, (latent) => styleInput(plan, latent, stage));
    const [hidden, style] = [resources.buffer(4 * width), resources.buffer(4 * outputs)];
    steps.push(
      denseStep(resources, `style${stage}/hidden`, input, hidden, { slope: plan.slope }),
      denseStep(resources, `style${stage}/output`, hidden, style),
    );
    return style;
  });
  const addLayers = (layers: Layer[], first: Activation, last?: Activation): Activation =>
    layers.reduce((input, layer) => {
      const output =
        (layer === layers.at(-1) && last) || createActivation(resources, layer.size, layer.volume, layer.outputs);
      const style = layer.stage === null ? undefined : styles[layer.stage];
      const added = layerSteps(
        resources,
        plan,
        layer,
        tilings[layer.name] ?? candidates(layer)[0],
        input,
        output,
        style,
      );
      steps.push(...added.steps);
      packers.push(added.pack);
      return output;
    }, first);

  const seed = createActivation(resources, plan.seed.size, true, plan.seed.channels);
  addSource("seed", seed.values, sourceColumns(plan.seed, plan.seed.size, 1), 0);
  const volume = addLayers(plan.beforeRotation, seed);

  const rotated = { values: resources.buffer(volume.values.size), affine: volume.affine };
  const rows = addInput(12, ({ pose }) => rotationRows(pose).flatMap((row) => [...row, 0]));
  steps.push(rotateStep(resources, plan.afterRotation[0], volume.values, rows, rotated.values));

  // With depth outermost, a volume already is its flattened image; the backdrop's slices follow it in one buffer.
  const { inputSize, inputs: flatChannels } = plan.image[0];
  const flat = createActivation(resources, inputSize, false, flatChannels);
  addLayers(plan.afterRotation, rotated, flat);
  addSource(
    "backdrop",
    flat.values,
    sourceColumns(plan.backdrop, 1, 2),
    inputSize ** 2 * slicesOf(flatChannels - plan.backdrop.channels),
  );
  const output = addLayers(plan.image, flat);

  const cells = plan.imageSize ** 2;
  const [frame, pixels] = [resources.buffer(4 * FRAME_CHANNELS * cells), resources.buffer(4 * cells)];
  const finish = specialise(finishCode, { Real: resources.precision }, { CELLS: cells });
  steps.push(step(resources, finish, [output.values], [frame, pixels], [Math.ceil(cells / 64)]));
  return {
    inputs,
    steps: await Promise.all(steps),
    pack: () => Promise.all(packers.map((pack) => pack())),
    frame,
    pixels,
  };
}
