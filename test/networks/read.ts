import { readFileSync } from "node:fs";
import { parseNetworks } from "../../src/networks/loader";
import { decodeWeights } from "../../src/networks/weights";

export function readUNet(folder, name) {
  const spec = parseNetworks(JSON.parse(readFileSync(`${folder}/networks.json`, "utf8"))).get(name);
  const bytes = new Uint8Array(readFileSync(`${folder}/${spec.file.paths[0]}`)).buffer;
  return { spec, weights: decodeWeights(spec.file, bytes) };
}
