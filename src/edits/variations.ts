import { createRandom } from "../base/random";
import type { Model } from "../confignet/model";
import type { Theta } from "../confignet/parameters";
import { parametersOf } from "./catalogue";
import { EXPRESSIONS } from "./expression/looks";
import { type FaceState, withinLimits } from "./face-state";

/** Whether a factor varies around the face's own values, and not around those of all faces. */
export function variesNearStart({ manifest }: Model, factor: string): boolean {
  const units = manifest.factors.find(({ name }) => name === factor)?.units;
  return units === "pca" || units === "sphere" || factor === "pose" || factor === "texture";
}

/** Random values for one factor, spread as in real photos and kept within this face's limits. */
export function vary(model: Model, { start, limits }: FaceState, factor: string, seed: number): Theta {
  const random = createRandom("variation", factor, seed);
  const parameters = [...parametersOf(model).values()].filter((parameter) => parameter.factor === factor);
  if (factor === "expression") {
    // Independent blendshapes make grimaces, so two real expressions are mixed.
    const [a, b] = [0, 1].map(() => EXPRESSIONS[Math.floor(random.uniform(0, EXPRESSIONS.length))].values(start));
    const share = random.uniform(0, 0.5);
    return withinLimits(limits, Object.fromEntries(parameters.map(({ id }) => [id, a[id] + share * (b[id] - a[id])])));
  }
  const noise = random.normals(parameters.length);
  const nearStart = variesNearStart(model, factor);
  const values = parameters.map(({ id, mean, spread }, i): [string, number] => [
    id,
    (nearStart ? start[id] : mean) + noise[i] * spread * (nearStart ? 0.7 : 1.3),
  ]);
  return withinLimits(limits, Object.fromEntries(values));
}
