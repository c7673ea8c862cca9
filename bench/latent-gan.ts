// The shipped latent GAN and the model that it belongs to, for benchmarks and tests that run in Node.
import { readFileSync } from "node:fs";
import { parseLatentGan } from "../src/confignet/new-face";
import { decodeWeights } from "../src/networks/weights";
import { readJson, readModel } from "./node";

export const model = readModel();

export const ganFile = parseLatentGan(readJson("public/models/latent-gan.json"));
export const ganBytes = new Uint8Array(readFileSync(`public/models/${ganFile.paths[0]}`));
export const gan = decodeWeights(ganFile, ganBytes.buffer);
