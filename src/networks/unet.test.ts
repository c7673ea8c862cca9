import "@tensorflow/tfjs-backend-wasm";
import { readFileSync } from "node:fs";
import * as tf from "@tensorflow/tfjs";
import { describe, expect, test } from "vitest";
import { readPixels } from "../../bench/pixels";
import { device } from "../../test/gpu";
import { readUNet } from "../../test/networks/read";
import { largestGap } from "../../test/numbers";
import { range } from "../base/maths";
import { TfjsUNet } from "./tfjs/unet";
import { WgslUNet } from "./webgpu/unet";

const CLASSES = "background skin brows eyes glasses mouth lips hair headwear clothes beard cover".split(" ");
/** In test/golden/face0.png. */
const PLACES = {
  background: [9, 12],
  skin: [99, 159],
  brows: [96, 100],
  eyes: [96, 121],
  lips: [127, 201],
  hair: [45, 139],
};

const readExpected = (name) => new Float32Array(new Uint8Array(readFileSync(`test/networks/${name}.f32`)).buffer);
const peak = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

// These two inputs are also made in training/mien_training/export/golden_networks.py.
const pattern = ({ height, width, channels }) =>
  Float32Array.from({ length: height * width * channels }, (_, i) => Math.sin((i * i) % 1009));

const frameCell = (pixel, start) => Math.floor(((pixel + 0.25) * 512) / 384) + start;
const inFrame = (x, y) => x >= 0 && x < 256 && y >= 0 && y < 256;
const surround = ({ data }) =>
  Float32Array.from({ length: 384 * 384 * 3 }, (_, i) => {
    const [x, y] = [frameCell(Math.floor(i / 3) % 384, -128), frameCell(Math.floor(i / 3 / 384), -88)];
    return inFrame(x, y) ? data[4 * (y * 256 + x) + (i % 3)] / 127.5 - 1 : 0;
  });

const onTfjs = (backend) => async (spec, weights) => {
  if (backend === "webgpu") await import("@tensorflow/tfjs-backend-webgpu");
  expect(await tf.setBackend(backend)).toBe(true);
  return new TfjsUNet(spec, weights);
};
const onWgsl = (precision) => (spec, weights) => new WgslUNet(device, spec, weights, precision);

// Errors are shares of the largest output. The shipped weights were rounded to float16 after PyTorch ran them.
const EXECUTORS = [
  { name: "tfjs on wasm", create: onTfjs("wasm"), available: true, seeded: 1e-5, shipped: 2e-3 },
  { name: "tfjs on WebGPU", create: onTfjs("webgpu"), available: device, seeded: 1e-5, shipped: 2e-3 },
  { name: "WGSL in float32", create: onWgsl("f32"), available: device, seeded: 1e-5, shipped: 2e-3 },
  {
    name: "WGSL in float16",
    create: onWgsl("f16"),
    available: device?.features.has("shader-f16"),
    seeded: 5e-3,
    // The shipped parser runs only on wasm, and its float16 kernels take a software GPU a minute to compile.
    shipped: undefined,
  },
];

for (const { name, create, available, seeded, shipped } of EXECUTORS) {
  describe.skipIf(!available)(name, () => {
    test.each([
      ["parser", [64, 32, 3]],
      ["inpainter", [32, 64, 3]],
      ["enlarger", [32, 64, 3]],
    ])("gives PyTorch's output of a seeded %s, each time", async (architecture, dimensions) => {
      const { spec, weights } = readUNet("test/networks", architecture);
      const [network, expected] = [await create(spec, weights), readExpected(architecture)];
      for (let run = 0; run < 2; run++) {
        const { height, width, channels, data } = await network.run(
          pattern(spec.input),
          spec.input.height,
          spec.input.width,
        );
        expect([height, width, channels]).toEqual(dimensions);
        expect(largestGap(data, expected)).toBeLessThan(seeded * peak(expected));
      }
      network.dispose();
    });

    // Compiling float16 kernels for another size takes a software GPU long, and the queue is the same.
    test.skipIf(name.endsWith("float16"))(
      "takes overlapping calls of different sizes, and refuses those that do not fit",
      async () => {
        const { spec, weights } = readUNet("test/networks", "parser");
        const [network, expected] = [await create(spec, weights), readExpected("parser")];
        const run = (height, width) => network.run(pattern({ height, width, channels: 3 }), height, width);
        const [square, odd, empty, usual] = await Promise.allSettled([
          run(64, 64),
          run(64, 96),
          run(0, 0),
          run(128, 64),
        ]);
        expect(square.value).toMatchObject({ height: 32, width: 32 });
        expect(odd.reason.message).toBe("This network cannot take an input 64 high and 96 wide.");
        expect(empty.status).toBe("rejected");
        expect(largestGap(usual.value.data, expected)).toBeLessThan(seeded * peak(expected));
        await expect(network.run(new Float32Array(5), 64, 64)).rejects.toThrow("needs 12288 numbers, not 5");
        network.dispose();
      },
    );

    test.skipIf(!shipped)(
      "gives PyTorch's output of the shipped parser, which finds a generated face's parts",
      async () => {
        const { spec, weights } = readUNet("public/networks", "parser");
        const [network, expected] = [await create(spec, weights), readExpected("shipped-parser")];
        const face = await readPixels("test/golden/face0.png");
        const { data, width, channels } = await network.run(surround(face), 384, 384);
        network.dispose();
        const logitsAt = (x, y) => [...data.subarray((y * width + x) * channels, (y * width + x + 1) * channels)];
        const sampled = range(width).filter((cell) => cell % 7 === 0);
        const logits = sampled.flatMap((y) => sampled.flatMap((x) => logitsAt(x, y)));
        expect(largestGap(logits, expected)).toBeLessThan(shipped * peak(expected));

        const classAt = ([x, y]) => {
          const cell = logitsAt(Math.floor(((x + 128) * width) / 512), Math.floor(((y + 88) * width) / 512));
          return CLASSES[cell.indexOf(Math.max(...cell))];
        };
        expect(Object.values(PLACES).map(classAt)).toEqual(Object.keys(PLACES));
      },
    );
  });
}

test("the tfjs executor leaks no tensor", async () => {
  const { spec, weights } = readUNet("test/networks", "enlarger");
  const use = async () => {
    const network = await onTfjs("wasm")(spec, weights);
    await network.run(pattern(spec.input), spec.input.height, spec.input.width);
    network.dispose();
    return tf.memory().numTensors;
  };
  // The first use leaves the mixing filters that all networks share.
  expect(await use()).toBe(await use());
});
