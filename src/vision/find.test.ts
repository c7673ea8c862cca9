import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs";
import sharp from "sharp";
import { expect, test } from "vitest";
import { readFaceNetworks } from "../../bench/node";
import { readPixels } from "../../bench/pixels";
import { range } from "../base/maths";
import { Pyramid } from "../image/pyramid";
import { findFaces } from "./find";

await tf.setBackend("wasm");
const networks = readFaceNetworks();

async function count(sides) {
  const faces = sides.map(async (side, i) => ({
    input: await sharp(`test/golden/face${i % 3}.png`)
      .resize(side)
      .toBuffer(),
    left: 500 + 130 * i,
    top: 900,
  }));
  const ground = sharp({ create: { width: 3000, height: 2000, channels: 3, background: "#789" } });
  const pixels = await readPixels(
    await ground
      .composite(await Promise.all(faces))
      .jpeg()
      .toBuffer(),
  );
  return (await findFaces(networks, new Pyramid(pixels), async () => undefined)).length;
}

test("a row of small faces in a large photo is found whole, by its one larger face", async () => {
  expect(await count([72, ...range(7).map(() => 40)])).toBe(8);
});

test("a large photo's only face is found, though it is tiny", async () => {
  expect(await count([40])).toBe(1);
});
