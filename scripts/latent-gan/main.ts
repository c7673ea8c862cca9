// Trains the latent GAN, writes its generator into the model's folder, and checks it on held-out rows.
import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import { Command } from "commander";
import { readManifest, readWeights } from "../../bench/node";
import { number, whole } from "../../cli/arguments";
import { messageOf } from "../../cli/terminal";
import { createRandom } from "../../src/base/random";
import { createSyntheticEncoder } from "../../src/confignet/synthetic-encoder";
import { userPath } from "../user-path";
import { check } from "./checks";
import { Gaussian } from "./gaussian";
import { readRows } from "./rows";
import { save } from "./save";
import { train } from "./train";

/** With fewer held-out rows than this, the checks' figures are mostly chance. */
const FEWEST_CHECKED = 100;
const UNFIT = "The GAN is written, but its faces may be poor, or copies of the people in the photos.";

async function run(latents: string, folder: string, options: { seed: number; effort: number }): Promise<void> {
  if (options.effort <= 0) throw new Error("--effort must be above 0.");
  const randomFor = (job: string) => createRandom(job, String(options.seed));
  const manifest = readManifest(folder);
  const encoders = createSyntheticEncoder(manifest, readWeights("syntheticEncoder", folder));
  const real = readRows(latents, manifest.latentSize + manifest.pose.length, randomFor("split"));
  console.log(`${real.training.rows} training rows, ${real.heldOut.rows} held out`);

  await tf.setBackend("wasm");
  const data = new Gaussian(real.training);
  const weights = save(train(real.training, data, manifest, options.effort, randomFor("train")), folder);
  if (real.heldOut.rows < FEWEST_CHECKED) throw new Error(`Checking needs ${FEWEST_CHECKED} held-out rows. ${UNFIT}`);
  const checks = check(weights, real, data, encoders, manifest.generator.slope, randomFor("check"));
  for (const { name, gan, reference, passed } of checks) {
    console.log(`${passed ? "pass" : "FAIL"}  ${gan.toFixed(3)}  ${reference.toFixed(3)}  ${name}`);
  }
  if (checks.some(({ passed }) => !passed)) throw new Error(`A check failed. ${UNFIT}`);
}

const program = new Command("npm run train:latent-gan --")
  .argument("<latents>", "a run's latents.f16", userPath)
  .argument("<model>", "the model's folder", userPath)
  .option("--seed <number>", "the same seed gives the same weights", whole(0), 1)
  .option("--effort <share>", "scales the steps; 0.02 tries the script in seconds", number, 1)
  .action(run);
await program.parseAsync().catch((error: unknown) => program.error(messageOf(error)));
