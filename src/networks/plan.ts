import { sum } from "../base/maths";
import { FRAME_CHANNELS, type Frame } from "./frame";
import type { GeneratorSpec, LayerSpec } from "./spec";
import type { Weights } from "./weights";

export interface Layer extends LayerSpec {
  /** Whether it convolves a volume, not an image. */
  volume: boolean;
  /** The side of its input. */
  inputSize: number;
  /** The rows of an input that is not square. `inputSize` and `size` are then widths. */
  inputHeight?: number;
  /** Stride 2. */
  downsample?: boolean;
  /** Where its gains start in its stage's style; its shifts follow them. */
  styleOffset: number;
  /** Whether `lrelu` follows. */
  activate: boolean;
}

/** A dense layer from the first `inputs` numbers of z to a grid with `size` cells along each axis. */
export interface Source {
  inputs: number;
  size: number;
  channels: number;
}

/** The generator as both executors run it. */
export interface Plan {
  slope: number;
  epsilon: number;
  poseScale: number;
  imageSize: number;
  /** How much of z each stage's style reads. Later stages also read the pose. */
  stageInputs: number[];
  seed: Source;
  backdrop: Source;
  beforeRotation: Layer[];
  afterRotation: Layer[];
  /** Ends with the output layer. */
  image: Layer[];
}

/** A point that the generator can draw. `pose` is yaw and pitch in radians. */
export interface Latent {
  z: number[];
  pose: number[];
}

export interface Generator {
  draw(latent: Latent): Promise<Frame>;
  /** From now on, draws with these in place of the model's weights of the same names. */
  override(weights: Weights): void | Promise<void>;
  dispose(): void;
}

export function createPlan({
  generator,
  imageSize,
  detail,
}: {
  generator: GeneratorSpec;
  imageSize: number;
  detail: { size: number };
}): Plan {
  const { slope, epsilon, poseScale, stageInputs } = generator;
  const volumes = [...generator.beforeRotation, ...generator.afterRotation];
  const specs = [...volumes, ...generator.image];
  const toLayer = (spec: LayerSpec): Layer => ({
    ...spec,
    volume: volumes.includes(spec),
    inputSize: spec.upsample ? spec.size / 2 : spec.size,
    styleOffset: sum(
      specs.slice(0, specs.indexOf(spec)).map((other) => (other.stage === spec.stage ? 2 * other.outputs : 0)),
    ),
    activate: specs.includes(spec),
  });
  const output: LayerSpec = {
    name: "output",
    inputs: specs[specs.length - 1].outputs,
    outputs: FRAME_CHANNELS,
    size: imageSize,
    kernel: 3,
    stage: null,
    upsample: false,
    noise: false,
  };
  const beforeRotation = generator.beforeRotation.map(toLayer);
  const afterRotation = generator.afterRotation.map(toLayer);
  const image = [...generator.image, output].map(toLayer);
  const volume = afterRotation[afterRotation.length - 1];
  return {
    slope,
    epsilon,
    poseScale,
    imageSize,
    stageInputs,
    seed: { inputs: stageInputs[0], size: beforeRotation[0].inputSize, channels: beforeRotation[0].inputs },
    backdrop: { inputs: detail.size, size: volume.size / 2, channels: image[0].inputs - volume.size * volume.outputs },
    beforeRotation,
    afterRotation,
    image,
  };
}

export const allLayers = (plan: Plan): Layer[] => [...plan.beforeRotation, ...plan.afterRotation, ...plan.image];

export const sameNumbers = (a: readonly number[], b: readonly number[] | undefined): boolean =>
  a.length === b?.length && a.every((value, i) => value === b[i]);

/** What a stage's style network reads. */
export function styleInput(plan: Plan, { z, pose }: Latent, stage: number): number[] {
  return [...z.slice(0, plan.stageInputs[stage]), ...(stage > 0 ? pose.map((angle) => angle * plan.poseScale) : [])];
}

/** Rows of the matrix that takes a camera position to the place in the volume that it shows. */
export function rotationRows([yaw, pitch]: readonly number[]): number[][] {
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [
    [cy, 0, sy],
    [-sp * sy, cp, sp * cy],
    [-cp * sy, -sp, cp * cy],
  ];
}
