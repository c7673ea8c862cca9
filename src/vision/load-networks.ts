// The small networks, which run on wasm.
import { type CheckedFile, type Checkpoint, fetchChecked } from "../base/download";
import { loadOnce } from "../base/memo";
import type { ModelSource } from "../confignet/files";
import { RealEncoder } from "../confignet/real-encoder";
import { startWasm } from "../networks/tfjs/backends";
import { fetchWeights } from "../networks/weights";
import { type Network, parseNetwork } from "./networks";

const backend = loadOnce(startWasm);

export async function loadNetwork(files: CheckedFile[]): Promise<Network> {
  const [[graph, weights]] = await Promise.all([Promise.all(files.map((file) => fetchChecked(file))), backend()]);
  return parseNetwork(graph, weights);
}

export const loadEncoder = loadOnce(async ({ folder, manifest }: ModelSource, checkpoint?: Checkpoint) => {
  const onProgress = (done: number): void => void checkpoint?.(done).catch(() => undefined);
  return new RealEncoder(await fetchWeights(folder, manifest.files.realEncoder, onProgress), manifest.generator.slope);
});
