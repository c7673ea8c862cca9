import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs";
import { describe, expect, test } from "vitest";
import { goldenError, readGolden } from "../../bench/golden";
import { manifest, readManifest, readWeights } from "../../bench/node";
import { device } from "../../test/gpu";
import { largestGap, noise } from "../../test/numbers";
import { writeOtherModel } from "../../test/other-model";
import { allLayers, createPlan } from "./plan";
import { TfjsGenerator } from "./tfjs/generator";
import { createNetwork, runNetwork } from "./tfjs/network";
import { WeightStore } from "./tfjs/store";
import { checked } from "./webgpu/device";
import { WgslGenerator } from "./webgpu/generator";
import { candidates } from "./webgpu/tiling";
import { tune } from "./webgpu/tuning";

const plan = createPlan(manifest);
const weights = readWeights("generator");
const [first, second] = readGolden();
const drawing = (generator) => (latent) => checked(device, () => generator.draw(latent));

describe.skipIf(!device)("our WGSL", () => {
  test("draws the golden pictures to 2/255, and runs only what a change can reach", async () => {
    const generator = await WgslGenerator.create(device, plan, weights, "f32");
    expect(await goldenError(drawing(generator))).toBeLessThanOrEqual(2);

    const changing = (name) => ({
      ...first,
      z: first.z.with(manifest.factors.find((factor) => factor.name === name).offset, 2),
    });
    const reached = (latent) => (generator.run(first), generator.run(latent));
    const counts = [
      first,
      changing("hair_colour"),
      changing("illumination"),
      { ...first, pose: [0, 0] },
      changing("expression"),
    ].map(reached);
    expect(counts[0]).toBe(0);
    expect(counts).toEqual([...new Set(counts)].sort((a, b) => a - b));

    generator.run(first);
    const partial = await generator.draw(changing("illumination"));
    generator.run(second);
    expect(largestGap((await generator.draw(changing("illumination"))).data, partial.data)).toBe(0);
    generator.dispose();
  });

  // A software adapter takes 40 s for each picture in float16.
  test.skipIf(!device?.features.has("shader-f16"))("draws the first to 4/255 in float16", async () => {
    const generator = await WgslGenerator.create(device, plan, weights, "f16");
    expect(await goldenError(drawing(generator), "test/golden", 1)).toBeLessThanOrEqual(4);
    generator.dispose();
  });
});

describe.skipIf(!device)("a model of other sizes", async () => {
  const folder = ".cache/other-model";
  writeOtherModel(folder);
  const [otherPlan, otherWeights] = [createPlan(readManifest(folder)), readWeights("generator", folder)];
  await tf.setBackend("wasm");
  const reference = new TfjsGenerator(otherPlan, otherWeights);
  const expected = (await reference.draw(first)).data.slice();

  test.each([0, 1, 2, 3, 4])("is drawn alike by both executors under tiling %i", async (choice) => {
    const tilings = Object.fromEntries(allLayers(otherPlan).map((layer) => [layer.name, candidates(layer)[choice]]));
    const { size, data } = await drawing(await WgslGenerator.create(device, otherPlan, otherWeights, "f32", tilings))(
      first,
    );
    expect(size).toBe(512);
    expect(largestGap(data, expected)).toBeLessThan(0.5 / 255);
  });

  test("takes tuned tilings and refined weights, and returns to its own", async () => {
    const generator = await WgslGenerator.create(
      device,
      otherPlan,
      otherWeights,
      "f32",
      await tune(device, otherPlan, otherWeights, "f32"),
    );
    const refined = Object.fromEntries(
      ["c64/kernel", "seed/bias"].map((name) => [
        name,
        { ...otherWeights[name], data: noise(otherWeights[name].data.length, 7) },
      ]),
    );
    reference.override(refined);
    await generator.override(refined);
    const { data } = await generator.draw(first);
    expect(largestGap(data, expected)).toBeGreaterThan(0.1);
    expect(largestGap(data, (await reference.draw(first)).data)).toBeLessThan(0.5 / 255);
    await generator.override({});
    expect(largestGap((await generator.draw(first)).data, expected)).toBeLessThan(0.5 / 255);
  });

  test("has the same gradients on tfjs-webgpu, kernels included, as on the CPU", async () => {
    await import("@tensorflow/tfjs-backend-webgpu");
    const names = ["v8/kernel", "r/kernel", "p/kernel", "c16/kernel", "seed/bias"];
    const gradients = async (backend) => {
      await tf.setBackend(backend);
      const store = new WeightStore(otherWeights);
      const early = createNetwork({ ...otherPlan, image: otherPlan.image.slice(0, 2) }, store).slice(0, -1);
      const slopes = tf.grads((...values) => {
        store.variables = Object.fromEntries(names.map((name, i) => [name, values[i]]));
        return tf.sum(
          tf.mul(
            runNetwork(early, tf.tensor2d([first.z]), first.pose),
            tf.tensor(noise(16 * 16 * 12, 3), [1, 16, 16, 12]),
          ),
        );
      })(names.map((name) => tf.tensor(otherWeights[name].data, otherWeights[name].shape)));
      return Promise.all(slopes.map((slope) => slope.data()));
    };
    const [onCpu, onGpu] = [await gradients("cpu"), await gradients("webgpu")];
    onCpu.forEach((slope, i) => expect(largestGap(onGpu[i], slope), names[i]).toBeLessThan(1e-3 * Math.max(...slope)));
  });

  test("and tfjs-webgpu draws the golden pictures to 2/255", async () => {
    await tf.setBackend("webgpu");
    const generator = new TfjsGenerator(plan, weights);
    expect(await goldenError((latent) => generator.draw(latent))).toBeLessThanOrEqual(2);
  });
});
