import * as v from "valibot";
import { type FileSource, fetchJson } from "../base/download";
import { clamp } from "../base/maths";
import { type Random, createRandom } from "../base/random";
import { dense, norm, unit } from "../base/vectors";
import type { Latent } from "../networks/plan";
import { type WeightFile, type Weights, weightFile } from "../networks/weights";
import { idPerturb, liveIdentityIds } from "./id-perturb";
import type { Manifest } from "./manifest";
import type { Model } from "./model";
import type { Theta } from "./parameters";

export function parseLatentGan(json: unknown): WeightFile {
  const result = v.safeParse(weightFile, json);
  if (result.success) return result.output;
  throw new Error(`The latent GAN's manifest is not valid at "${v.getDotPath(result.issues[0]) ?? "its top level"}".`);
}

export const fetchLatentGanFile = async ({ folder }: FileSource): Promise<WeightFile> =>
  parseLatentGan(await fetchJson(`${folder}latent-gan.json`));

/** The latent GAN's generator: three layers, beside a linear path that carries the data's mean and covariance. */
export function generateRow(gan: Weights, slope: number, random: Random, variety = 1): number[] {
  const layer = (name: string, input: ArrayLike<number>) => {
    const bias = gan[`${name}/bias`].data;
    const output = new Float64Array(bias.length);
    dense(input, gan[`${name}/kernel`].data, bias, output);
    return output;
  };
  const lrelu = (x: Float64Array) => x.map((value) => (value < 0 ? slope * value : value));
  const noise = random.normals(gan["first/kernel"].shape[0]).map((value) => value * variety);
  const linear = layer("linear", noise);
  const bent = layer("output", lrelu(layer("second", lrelu(layer("first", noise)))));
  return Array.from(linear, (value, i) => value + bent[i]);
}

export function drawFace(gan: Weights, manifest: Manifest, random: Random, variety = 1): Latent {
  const row = generateRow(gan, manifest.generator.slope, random, variety);
  return {
    z: row.slice(0, manifest.latentSize),
    pose: manifest.pose.map(({ low, high }, i) => clamp(row[manifest.latentSize + i], low, high)),
  };
}

/** A person who does not exist. `variety` scales the noise: 0 is one average face, 1 the training photos' spread. */
export const sampleFace = (gan: Weights, manifest: Manifest, seed: number, variety = 1): Latent =>
  drawFace(gan, manifest, createRandom("face", seed), variety);

/** The changed `identity.*` values. A recovered identity is not quite a unit vector, so it keeps its own length. */
export function lookAlike(model: Model, start: Theta, lb: number, seed: number): Theta {
  const ids = liveIdentityIds(model.manifest);
  const identity = ids.map((id) => start[id]);
  const length = norm(identity);
  const turned = idPerturb(unit(identity), lb, createRandom("look-alike", seed));
  return Object.fromEntries(ids.map((id, i) => [id, clamp(length * turned[i], -1, 1)]));
}
