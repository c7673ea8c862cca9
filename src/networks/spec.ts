// How a manifest describes the generator's layers.
import * as v from "valibot";
import { count, index, real } from "../base/schemas";

const layer = v.object({
  name: v.string(),
  inputs: count,
  outputs: count,
  size: count,
  kernel: v.picklist([1, 3]),
  stage: v.nullable(index),
  upsample: v.boolean(),
  noise: v.boolean(),
});
const layers = v.pipe(
  v.array(layer),
  v.nonEmpty(),
  v.everyItem(({ kernel, upsample }) => kernel === 3 || !upsample),
);

export const generatorSpec = v.object({
  slope: real,
  epsilon: real,
  poseScale: real,
  stageInputs: v.array(count),
  beforeRotation: layers,
  afterRotation: v.pipe(
    layers,
    v.check((list) => list.at(-1)?.stage === null),
  ),
  image: layers,
});

export type LayerSpec = v.InferOutput<typeof layer>;
export type GeneratorSpec = v.InferOutput<typeof generatorSpec>;
