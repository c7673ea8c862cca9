import * as tf from "@tensorflow/tfjs";
import type { Matrix } from "ml-matrix";
import type { Random } from "../../src/base/random";
import {
  type Dense,
  Mlp,
  applyLayer,
  createLayer,
  criticLoss,
  logisticLoss,
  noise,
  pickRows,
  readLayer,
  toMatrix,
  toTensor,
  variablesOf,
} from "./mlp";

const BATCH = 128;
const R1_WEIGHT = 0.1;
const R1_EVERY = 4;
/** The running mean of the generator's weights looks back over this share of the steps. */
const AVERAGED_SHARE = 0.1;

/** A row is `generator` of some noise plus `linear` of the same noise. */
export interface Gan {
  generator: Dense[];
  linear: Dense;
  critic: Dense[];
}

export interface Schedule {
  steps: number;
  criticRate: number;
  generatorRate: number;
}

function createGenerator(gan: Gan, slope: number, random: Random) {
  const [bent, linear] = [new Mlp(gan.generator, slope), createLayer(gan.linear)];
  function generate(count: number): tf.Tensor {
    const input = noise(count, gan.linear.kernel.rows, random);
    return tf.add(applyLayer(linear, input), bent.apply(input));
  }
  return { bent, linear, generate };
}

export const generateRows = (gan: Gan, count: number, slope: number, random: Random): Matrix =>
  toMatrix(createGenerator(gan, slope, random).generate(count));

/** Trains both sides with the non-saturating loss and an R1 penalty. Returns the running mean of the generator. */
export function trainGan(start: Gan, rows: Matrix, schedule: Schedule, slope: number, random: Random): Gan {
  const pool = toTensor(rows);
  const critic = new Mlp(start.critic, slope);
  const { bent, linear, generate } = createGenerator(start, slope, random);
  const variables = variablesOf([...bent.layers, linear]);
  const averages = variables.map((variable) => tf.variable(variable, false));
  const [criticAdam, generatorAdam] = [schedule.criticRate, schedule.generatorRate].map((rate) =>
    tf.train.adam(rate, 0.5, 0.99),
  );
  const decay = 1 - 1 / Math.max(1, AVERAGED_SHARE * schedule.steps);

  for (let step = 0; step < schedule.steps; step++) {
    tf.tidy(() => {
      const [real, fake] = [pickRows(pool, BATCH, random), generate(BATCH)];
      const penalty = () => tf.mul(tf.sum(tf.square(critic.inputGradient(real))), (R1_WEIGHT * R1_EVERY) / (2 * BATCH));
      const loss = () => tf.add<tf.Scalar>(criticLoss(critic, real, fake), step % R1_EVERY ? 0 : penalty());
      criticAdam.minimize(loss, false, variablesOf(critic.layers));
      generatorAdam.minimize(() => logisticLoss(critic.apply(generate(BATCH)), 1), false, variables);
      averages.forEach((average, i) => average.assign(tf.movingAverage(average, variables[i], decay, 0, false)));
    });
  }

  variables.forEach((variable, i) => variable.assign(averages[i]));
  return { generator: bent.layers.map(readLayer), linear: readLayer(linear), critic: critic.layers.map(readLayer) };
}
