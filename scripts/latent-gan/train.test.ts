import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Float16Array } from "@petamoriken/float16";
import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import { Matrix } from "ml-matrix";
import { afterAll, expect, it } from "vitest";
import { manifest } from "../../bench/node";
import { generateRow } from "../../src/confignet/new-face";
import { createRandom } from "../../src/base/random";
import { distanceBetween, norm } from "../../src/base/vectors";
import { range } from "../../src/base/maths";
import { Gaussian } from "./gaussian";
import { readRows } from "./rows";
import { save } from "./save";
import { train } from "./train";

const SIZE = manifest.latentSize + 2;
const folder = mkdtempSync(join(tmpdir(), "mien-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(values: number[]) {
  writeFileSync(join(folder, "latents.f16"), new Uint8Array(new Float16Array(values).buffer));
  return readRows(join(folder, "latents.f16"), SIZE, createRandom(1));
}

it("learns the mean and spread of fewer rows than columns, with one held still", async () => {
  await tf.setBackend("wasm");
  const random = createRandom(2);
  const { training } = read(range(30).flatMap(() => [...random.normals(SIZE - 1).map((x) => x + 1), 0.25]));
  const data = new Gaussian(training);
  const weights = save(train(training, data, manifest, 0.001, random), folder);
  const drawn = new Matrix(range(500).map(() => generateRow(weights, manifest.generator.slope, random)));
  const [ours, theirs] = [drawn, training].map((rows) => rows.standardDeviation("column"));
  expect(distanceBetween(drawn.mean("column"), data.mean)).toBeLessThan(0.1 * norm(data.mean));
  expect(distanceBetween(ours, theirs)).toBeLessThan(0.1 * norm(theirs));
  expect(ours.at(-1)).toBeLessThan(0.01);
});

it("refuses a file that is cut, diverged or too short", () => {
  expect(() => read(Array(3 * SIZE - 1).fill(0))).toThrow("does not hold rows of 263");
  expect(() => read(Array(3 * SIZE).fill(NaN))).toThrow("finite");
  expect(() => read(Array(SIZE).fill(0))).toThrow("too few rows");
});
