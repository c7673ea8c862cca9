import { existsSync } from "node:fs";
import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import sharp, { type Sharp } from "sharp";
import { expect, it } from "vitest";
import { readNetwork } from "../../bench/node";
import { dot, norm } from "../base/vectors";
import { EMOTIONS, embed, judge } from "./judge";

await tf.setBackend("wasm");
const networks = { faceRes: readNetwork("faceres"), emotion: readNetwork("emotion") };
const golden = (index: number) => sharp(`test/golden/face${index}.png`);
const rgbOf = async (image: Sharp) =>
  Float32Array.from(await image.removeAlpha().raw().toBuffer(), (value) => value / 255);

it("knows a face mirrored or enlarged, and tells strangers from it", async () => {
  const pictures = await Promise.all(
    [golden(0), golden(0).flop(), golden(0).resize(512), golden(1), golden(2)].map(rgbOf),
  );
  const [face, mirrored, enlarged, ...strangers] = pictures.map((rgb) => embed(networks.faceRes, rgb));
  expect(norm(face)).toBeCloseTo(1, 5);
  expect(dot(face, mirrored)).toBeGreaterThan(0.85);
  expect(dot(face, enlarged)).toBeGreaterThan(0.97);
  for (const stranger of strangers) expect(dot(face, stranger)).toBeLessThan(0.3);
});

it("tells a calm adult from a smiling one, and leaves no tensors behind", async () => {
  const rgb = await rgbOf(golden(0));
  const tensors = tf.memory().numTensors;
  const { embedding, ageDecade, emotion } = judge(networks, rgb);
  expect(tf.memory().numTensors).toBe(tensors);
  expect(embedding).toEqual(embed(networks.faceRes, rgb));
  const smiling = judge(networks, await rgbOf(golden(2)));
  expect([EMOTIONS[emotion], EMOTIONS[smiling.emotion]]).toEqual(["neutral", "happy"]);
  expect([2, 3]).toContain(ageDecade);
});

const PHOTOS = ["../shared/faces/ffhq-01770.webp", "../shared/faces/ffhq-03898.webp"];

it.skipIf(!PHOTOS.every(existsSync))("tells a child's age from an old person's", async () => {
  const pictures = await Promise.all(PHOTOS.map((path) => rgbOf(sharp(path))));
  const [child, old] = pictures.map((rgb) => judge(networks, rgb).ageDecade);
  expect(child).toBe(0);
  expect(old).toBeGreaterThanOrEqual(5);
});
