import { readFileSync } from "node:fs";
import { Float16Array } from "@petamoriken/float16";
import { chunk, partition } from "es-toolkit";
import { Matrix } from "ml-matrix";
import type { Random } from "../../src/base/random";
import type { Split } from "./two-sample";

const HELD_OUT_SHARE = 0.1;

/** Reads a file of float16 rows, and holds some out at random. */
export function readRows(path: string, size: number, random: Random): Split {
  const { buffer, length } = new Uint8Array(readFileSync(path));
  const values = length % (2 * size) ? [] : [...new Float16Array(buffer)];
  if (!values.length || !values.every(Number.isFinite))
    throw new Error(`${path} does not hold rows of ${size} finite float16 numbers.`);
  const [heldOut, training] = partition(chunk(values, size), () => random.uniform() < HELD_OUT_SHARE);
  if (training.length < 2) throw new Error(`${path} holds too few rows to learn from.`);
  return { training: new Matrix(training), heldOut: new Matrix(heldOut) };
}
