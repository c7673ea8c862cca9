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

export function listParameters(manifest: Manifest): Parameter[] {
  const factors = [{ name: "pose", parameters: manifest.pose }, ...manifest.factors];
  return factors.flatMap(({ name: factor, parameters }) =>
    parameters.map((parameter) => ({ ...parameter, factor, id: `${factor}.${parameter.name}` })),
  );
}

export const factorOf = (id: string): string => id.slice(0, id.indexOf("."));

export const filterTheta = (theta: Theta, keep: (id: string) => boolean): Theta =>
  Object.fromEntries(Object.entries(theta).filter(([id]) => keep(id)));

export const idSchema = v.pipe(v.string(), v.regex(/^\w+\.\w+$/));

export const thetaSchema = v.record(idSchema, bounded);

export const ofFactors = (theta: Theta, ...factors: string[]): Theta =>
  filterTheta(theta, (id) => factors.includes(factorOf(id)));

export const isEmpty = (theta: object): boolean => Object.keys(theta).length === 0;
