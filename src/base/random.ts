import { randomNormal } from "d3-random";
import seedrandom from "seedrandom";

export interface Random {
  /** In [low, high). */
  uniform(low?: number, high?: number): number;
  /** Independent standard normal numbers. */
  normals(length: number): number[];
}

/** A stream that depends on its key alone, so that any one sample of a set can be drawn without those before it. */
export function createRandom(...key: (number | string)[]): Random {
  const next = seedrandom(JSON.stringify(key));
  const normal = randomNormal.source(next)();
  return {
    uniform: (low = 0, high = 1) => low + (high - low) * next(),
    normals: (length) => Array.from({ length }, normal),
  };
}
