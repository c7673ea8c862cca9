// Draws a model folder's examples into its previews/: `npm run previews -- MODEL_DIR`.
import "@tensorflow/tfjs-backend-wasm";
import { mkdirSync } from "node:fs";
import * as tf from "@tensorflow/tfjs-core";
import sharp from "sharp";
import { readJson, readManifest, readWeights } from "../bench/node";
import { framePixels } from "../src/networks/frame";
import { type Latent, createPlan } from "../src/networks/plan";
import { TfjsGenerator } from "../src/networks/tfjs/generator";
import { userPath } from "./user-path";

const folder = process.argv[2] ? userPath(process.argv[2]) : "public/models";
await tf.setBackend("wasm");
const generator = new TfjsGenerator(createPlan(readManifest(folder)), readWeights("generator", folder));
mkdirSync(`${folder}/previews`, { recursive: true });
for (const [index, example] of (readJson(`${folder}/examples.json`) as Latent[]).entries()) {
  const { data, width, height } = framePixels(await generator.draw(example));
  // The first is the start-up picture and the self-test's reference; the rest are only thumbnails.
  await sharp(data, { raw: { width, height, channels: 4 } })
    .resize(index ? 128 : width)
    .webp({ quality: index ? 80 : 92 })
    .toFile(`${folder}/previews/${index}.webp`);
}
