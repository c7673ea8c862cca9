// Draws a small data set for each way of varying an identity, and prints the report's figures as a Markdown table.
import "@tensorflow/tfjs-backend-wasm";
import { parseArgs } from "node:util";
import * as tf from "@tensorflow/tfjs";
import { IDENTITY } from "../src/base/geometry";
import { mean, range } from "../src/base/maths";
import { RealEncoder } from "../src/confignet/real-encoder";
import { measure } from "../src/dataset/measure";
import { type DatasetInput, parseDatasetOptions } from "../src/dataset/options";
import { planDataset } from "../src/dataset/plan";
import { type Report, ReportBuilder } from "../src/dataset/report";
import { decimal, degrees, percent, spread } from "../src/dataset/report-page";
import { Pyramid } from "../src/image/pyramid";
import { framePixels } from "../src/networks/frame";
import { createPlan } from "../src/networks/plan";
import { TfjsGenerator } from "../src/networks/tfjs/generator";
import { gan, model } from "./latent-gan";
import { manifest, readNetwork, readWeights } from "./node";

const ROWS: Record<string, Partial<DatasetInput>> = {
  "No perturbation": { method: "none" },
  ...Object.fromEntries([0.9, 0.8, 0.7, 0.6, 0.5, 0.4].map((lb) => [`lb ${lb}`, { lb, allowOverlap: true }])),
  "lb 0.6, guarded": { lb: 0.6 },
  Noise: { method: "noise" },
};

const COLUMNS: Record<string, (report: Report) => string> = {
  Genuine: ({ genuine }) => spread(genuine),
  Impostor: ({ impostor }) => spread(impostor),
  EER: ({ separation }) => percent(separation?.eer),
  FMR100: ({ separation }) => percent(separation?.fmr100),
  FDR: ({ separation }) => decimal(separation?.fdr, 1),
  Consistency: ({ variation }) => percent(variation?.consistency),
  Diversity: ({ variation }) => decimal(variation?.diversity),
  "Yaw, pitch": ({ variation }) => [variation?.yawDeviation, variation?.pitchDeviation].map(degrees).join(", "),
  "Age entropy": ({ variation }) => decimal(variation?.ageEntropy),
  "Emotion entropy": ({ variation }) => decimal(variation?.emotionEntropy),
};

const { values } = parseArgs({
  options: {
    identities: { type: "string", default: "30" },
    "per-identity": { type: "string", default: "5" },
    seed: { type: "string", default: "2027" },
  },
});
const [identities, perIdentity, seed] = [values.identities, values["per-identity"], values.seed].map(Number);

await tf.setBackend("wasm");
const generator = new TfjsGenerator(createPlan(manifest), readWeights("generator"));
const encoder = new RealEncoder(readWeights("realEncoder"), manifest.generator.slope);
const networks = { faceRes: readNetwork("faceres"), emotion: readNetwork("emotion") };

const printRow = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
const head = ["Method", "Mean lb used", ...Object.keys(COLUMNS)];
printRow(head);
printRow(head.map(() => "---"));
for (const [name, choice] of Object.entries(ROWS)) {
  const options = parseDatasetOptions({ identities, perIdentity, seed, ...choice }, model.parameters);
  const plan = planDataset(model, gan, options);
  const builder = new ReportBuilder();
  for (const identity of range(identities)) {
    const samples = [];
    for (const sample of range(perIdentity)) {
      // Through 8-bit pixels, as a saved picture goes.
      const pixels = framePixels(await generator.draw(plan.sample(identity, sample).latent));
      samples.push(await measure(networks, encoder, new Pyramid(pixels).sample(IDENTITY, pixels.width, "reflect")));
    }
    builder.addIdentity(samples);
  }
  const report = builder.finish();
  const lb = options.method === "noise" ? "none" : decimal(mean(range(identities).map(plan.lb)));
  printRow([name, lb, ...Object.values(COLUMNS).map((column) => column(report))]);
}
