import { median } from "../../src/base/maths";

export interface Row {
  what: string;
  beside: string;
  mienMs: number;
  otherMs: number;
}

type Run = (round: number) => Promise<unknown>;

const BUDGET_MS = 4000;

/** Median times of several runs. They take turns, so that a busy moment slows all alike. */
export async function medianTimes(...runs: Run[]): Promise<number[]> {
  for (const run of runs) await run(0);
  const times = runs.map((): number[] => []);
  const began = performance.now();
  const enough = (rounds: number): boolean =>
    rounds >= 200 || performance.now() - began > BUDGET_MS * (rounds < 3 ? 6 : 1);
  for (let round = 0; !enough(round); round++) {
    for (const [i, run] of runs.entries()) {
      const start = performance.now();
      await run(round + 1);
      times[i].push(performance.now() - start);
    }
  }
  return times.map(median);
}
