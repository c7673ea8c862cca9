// The small networks, which run on wasm.
import { type CheckedFile, type FileSource, fetchChecked } from "../base/download";
import { loadOnce } from "../base/memo";
import { startWasm } from "../networks/tfjs/backends";
import { FACE_NETWORK_FILES } from "./network-files";
import { type FaceNetworks, type Network, parseNetwork } from "./networks";

const backend = loadOnce(startWasm);

export async function loadNetwork(files: CheckedFile[], cache?: boolean): Promise<Network> {
  const [[graph, weights]] = await Promise.all([
    Promise.all(files.map((file) => fetchChecked({ ...file, cache }))),
    backend(),
  ]);
  return parseNetwork(graph, weights);
}

export async function loadFaceNetworks({ cache }: FileSource): Promise<FaceNetworks> {
  const files = FACE_NETWORK_FILES;
  const [detector, landmarks, person] = await Promise.all(
    [files.detector, files.landmarks, files.person].map((each) => loadNetwork(each, cache)),
  );
  return { detector, landmarks, person };
}
