import * as v from "valibot";
import type { Manifest, ParameterSpec } from "./manifest";

/** θ by "factor.parameter". */
export type Theta = Record<string, number>;

/** Far past any face, and well short of what would overflow float16. */
export const bounded = v.pipe(v.number(), v.minValue(-64), v.maxValue(64));

export const latentSchema = ({ latentSize, pose }: Manifest) =>
  v.object({
    z: v.pipe(v.array(bounded), v.length(latentSize)),
    pose: v.pipe(v.array(bounded), v.length(pose.length)),
  });

export interface Parameter extends ParameterSpec {
  id: string;
  factor: string;
}

function imageOperation(factor: string, name: string, limit: number, natural: number): Parameter {
  const range = { min: -limit, max: limit, low: -natural, high: natural, mean: 0, spread: natural / 2 };
  return { id: `${factor}.${name}`, factor, name, ...range };
}

/** Not inputs of the generator. Links number parameters in this order, so only ever append. */
export const IMAGE_OPERATIONS = [
  imageOperation("pose", "roll", 1, 0.35),
  imageOperation("picture", "exposure", 3, 1.5),
  imageOperation("picture", "warmth", 2, 1),
];

export function listParameters(manifest: Manifest): Parameter[] {
  const factors = [{ name: "pose", parameters: manifest.pose }, ...manifest.factors];
  const ofModel = factors.flatMap(({ name: factor, parameters }) =>
    parameters.map((parameter) => ({ ...parameter, factor, id: `${factor}.${parameter.name}` })),
  );
  return [...ofModel, ...IMAGE_OPERATIONS];
}

export const factorOf = (id: string): string => id.slice(0, id.indexOf("."));

export const filterTheta = (theta: Theta, keep: (id: string) => boolean): Theta =>
  Object.fromEntries(Object.entries(theta).filter(([id]) => keep(id)));

export const thetaSchema = v.record(v.pipe(v.string(), v.regex(/^\w+\.\w+$/)), bounded);
