import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { goldenError, readGolden } from "../../bench/golden";
import { manifest, readWeights } from "../../bench/node";
import { readPixels } from "../../bench/pixels";
import { stockGenerator, splitDepth, upload } from "../../bench/speed/stock";
import { largestGap, noise } from "../../test/numbers";
import { scaling } from "../base/geometry";
import { Pyramid } from "../image/pyramid";
import { createPlan } from "./plan";
import { schemeFor } from "./schemes";
import { foldedConvolution } from "./tfjs/folded-convolution";
import { TfjsGenerator } from "./tfjs/generator";
import { createNetwork, runNetwork } from "./tfjs/network";
import { RealEncoder } from "../confignet/real-encoder";
import { schemeConvolution } from "./tfjs/scheme-convolution";
import { WeightStore } from "./tfjs/store";

await tf.setBackend("wasm");
const plan = createPlan(manifest);
const weights = readWeights("generator");
const [first, second] = readGolden();

test("every scheme is the convolution that it stands for", () => {
  const numbers = (length) => fc.array(fc.integer({ min: -9, max: 9 }), { minLength: length, maxLength: length });
  const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
  const property = fc.property(
    numbers(3),
    numbers(4),
    fc.boolean(),
    fc.boolean(),
    (kernel, cells, upsample, fewest) => {
      const { taps, inputs, sums, outputs } = schemeFor({ kernel: 3, upsample }, fewest);
      const totals = outputs[0].map((_, sum) =>
        dot(
          sums.map((at) => Number(at === sum)),
          taps.map((row, i) => dot(row, kernel) * dot(inputs[i], cells)),
        ),
      );
      const line = upsample ? [cells[0], cells[1], cells[1], cells[2]] : cells;
      outputs.forEach((row, at) => expect(dot(row, totals)).toBeCloseTo(dot(kernel, line.slice(at))));
    },
  );
  fc.assert(property, { seed: 1 });
});

test.each([
  [2, {}],
  [2, { upsample: true }],
  [2, { downsample: true }],
  [3, {}],
  [3, { upsample: true }],
])("the wasm convolution over %i axes, %j, has the gradient that TensorFlow.js derives", async (axes, kind) => {
  const shape = [...Array(axes).fill(3), 4, 5];
  const weight = { shape, data: noise(3 ** axes * 20, 1) };
  const full = { kernel: 3, upsample: false, ...kind };
  const gradient = (convolve) =>
    tf
      .grad((x) => tf.sum(tf.square(convolve(x))))(
        tf.tensor(noise(axes === 3 ? 2048 : 256, 2), [axes === 3 ? 8 : 1, 8, 8, 4]),
      )
      .dataSync();
  await tf.setBackend("cpu");
  const expected = gradient(foldedConvolution(tf.tensor(weight.data, shape), full, (tensor) => tensor));
  await tf.setBackend("wasm");
  expect(largestGap(gradient(schemeConvolution(weight, full, tf.keep)), expected)).toBeLessThan(2e-3);
});

describe("on wasm", () => {
  const generator = new TfjsGenerator(plan, weights);

  test("the generator draws the golden pictures to 2/255", async () => {
    expect(await goldenError((latent) => generator.draw(latent))).toBeLessThanOrEqual(2);
  });

  test("reusing early layers changes nothing, and no tensor leaks", async () => {
    const recoloured = { ...first, z: first.z.with(manifest.latentSize - 1, 2) };
    await generator.draw(first);
    const [reused, tensors] = [(await generator.draw(recoloured)).data.slice(), tf.memory().numTensors];
    await generator.draw(second);
    expect((await generator.draw(recoloured)).data).toEqual(reused);
    expect(tf.memory().numTensors).toBe(tensors);
  });

  test("our hand-written gradients equal those of the stock network", () => {
    const slope = (draw) =>
      tf.tidy(() => tf.grad((z) => tf.mean(tf.square(draw(z))))(tf.tensor2d([first.z]))).dataSync();
    const [network, tensors] = [createNetwork(plan, new WeightStore(weights)), splitDepth(upload(weights))];
    const expected = slope((z) => stockGenerator(plan, tensors, z, first.pose));
    expect(
      largestGap(
        slope((z) => runNetwork(network, z, first.pose)),
        expected,
      ),
    ).toBeLessThan(0.01 * Math.max(...expected));
  });

  test("E_R encodes the golden pictures", async () => {
    const encoder = new RealEncoder(readWeights("realEncoder"), plan.slope);
    for (const { image, encoded } of readGolden()) {
      const { z, pose } = await encoder.encode(
        new Pyramid(await readPixels(`test/golden/${image}`)).sample(scaling(1), 256, "reflect"),
        256,
      );
      expect(largestGap([...z, ...pose], [...encoded.z, ...encoded.pose])).toBeLessThan(0.02);
    }
  });
});
