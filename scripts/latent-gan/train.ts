import type { Matrix } from "ml-matrix";
import type { Random } from "../../src/base/random";
import type { Manifest } from "../../src/confignet/manifest";
import { clamp } from "../../src/base/maths";
import { type Gan, trainGan, generateRows } from "./gan";
import { Gaussian } from "./gaussian";
import { joinGans, sideBySide, thenMapped } from "./join";
import { freshLayers, withoutBias } from "./mlp";

/**
 * On whole rows from scratch, the generator's gradient is too noisy to learn from in minutes. So each part, which runs
 * from its factor to the next part's, trains alone first. Those furthest from a Gaussian get the most.
 */
const PARTS = [
  { from: "detail", hidden: 32, steps: 1500 },
  { from: "head_shape", hidden: 16, steps: 1000 },
  { from: "identity", hidden: 32, steps: 1500 },
  { from: "hair_style", hidden: 48, steps: 2500 },
  { from: "expression", hidden: 128, steps: 7000 },
  { from: "eye_rotation", hidden: 64, steps: 3500 },
];
const PART_RATES = { criticRate: 3e-3, generatorRate: 2e-3 };
const WHOLE = { steps: 1000, criticRate: 5e-4, generatorRate: 1e-4 };
const CALIBRATION_ROWS = 50_000;

function trainParts(centred: Matrix, data: Gaussian, manifest: Manifest, effort: number, random: Random): Gan {
  const starts = PARTS.map(({ from }) => manifest.factors.find(({ name }) => name === from)?.offset ?? 0);
  const parts = PARTS.map(({ from, hidden, ...part }, i) => {
    const steps = Math.ceil(effort * part.steps);
    console.log(`Training the part from ${from}: ${steps} steps`);
    const rows = centred.subMatrix(0, centred.rows - 1, starts[i], (starts[i + 1] ?? centred.columns) - 1);
    const { colouring, whitening } = new Gaussian(rows);
    // The generator starts as the part's Gaussian, and learns what that misses.
    const start = {
      generator: freshLayers(rows.columns, hidden, rows.columns, random),
      linear: withoutBias(colouring),
      critic: freshLayers(rows.columns, hidden, 1, random),
    };
    return { gan: trainGan(start, rows, { steps, ...PART_RATES }, manifest.generator.slope, random), whitening };
  });
  const sharing = data.colouring.mmul(sideBySide(parts.map(({ whitening }) => withoutBias(whitening))).kernel);
  return joinGans(
    parts.map(({ gan }) => gan),
    sharing,
  );
}

/** Folds in the affine map that gives what the generator draws the data's mean and covariance, so no spread is lost. */
function calibrate(gan: Gan, drawn: Gaussian, data: Gaussian): Gan {
  const map = drawn.mapTo(data);
  const linear = thenMapped({ ...gan.linear, bias: gan.linear.bias.clone().subRowVector(drawn.mean) }, map);
  linear.bias.addRowVector(data.mean);
  return { ...gan, generator: gan.generator.with(2, thenMapped(gan.generator[2], map)), linear };
}

/** `effort` scales every count of steps. */
export function train(rows: Matrix, data: Gaussian, manifest: Manifest, effort: number, random: Random): Gan {
  const { slope } = manifest.generator;
  const centred = rows.clone().subRowVector(data.mean);
  const joined = trainParts(centred, data, manifest, effort, random);
  const steps = Math.ceil(effort * WHOLE.steps);
  console.log(`Training on whole rows: ${steps} steps`);
  const gan = trainGan(joined, centred, { ...WHOLE, steps }, slope, random);
  const drawn = generateRows(gan, Math.ceil(CALIBRATION_ROWS * clamp(effort, 0.05, 1)), slope, random);
  return calibrate(gan, new Gaussian(drawn), data);
}
