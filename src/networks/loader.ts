import * as v from "valibot";
import { type FileSource, type Progress, fetchJson } from "../base/download";
import { sum } from "../base/maths";
import { loadOnce } from "../base/memo";
import { type UNet, type UNetSpec, inferDimensions, unetSpec } from "./unet";
import { type Weights, fetchWeights } from "./weights";

function isConsistent(spec: UNetSpec): boolean {
  const { input, file } = spec;
  const sizes = file.weights.map(({ shape, quantization }) => shape.reduce((a, b) => a * b, quantization ? 2 : 4));
  return sum(sizes) === file.bytes && !!inferDimensions(spec, input.height, input.width);
}

const manifest = v.object({
  format: v.literal(1),
  networks: v.record(v.string(), v.pipe(unetSpec, v.check(isConsistent))),
});

export function parseNetworks(json: unknown): Map<string, UNetSpec> {
  const result = v.safeParse(manifest, json, { abortEarly: true });
  if (result.success) return new Map(Object.entries(result.output.networks));
  throw new Error(`The networks' manifest is not valid at "${v.getDotPath(result.issues[0]) ?? "its top level"}".`);
}

export const fetchNetworks = async ({ folder }: FileSource): Promise<Map<string, UNetSpec>> =>
  parseNetworks(await fetchJson(`${folder}networks.json`));

/** Fetches each of a folder's networks when it is first asked for, and owns it from then on. */
export class NetworkLoader {
  private readonly specs = loadOnce(() => fetchNetworks(this.source));
  private readonly loaders = new Map<string, (onProgress?: Progress) => Promise<UNet>>();
  private readonly loaded: UNet[] = [];
  private disposed = false;

  constructor(
    private readonly source: FileSource,
    private readonly create: (spec: UNetSpec, weights: Weights) => UNet,
  ) {}

  async load(name: string, onProgress?: Progress): Promise<UNet> {
    this.checkOpen();
    const loader = this.loaders.get(name) ?? loadOnce((progress?: Progress) => this.fetch(name, progress));
    this.loaders.set(name, loader);
    return loader(onProgress);
  }

  dispose(): void {
    this.disposed = true;
    for (const network of this.loaded.splice(0)) network.dispose();
  }

  private async fetch(name: string, onProgress?: Progress): Promise<UNet> {
    const spec = (await this.specs()).get(name);
    if (!spec) throw new Error(`There is no network named "${name}".`);
    const weights = await fetchWeights(this.source, spec.file, onProgress);
    this.checkOpen();
    const network = this.create(spec, weights);
    this.loaded.push(network);
    return network;
  }

  private checkOpen(): void {
    if (this.disposed) throw new Error("The networks have been disposed of.");
  }
}
