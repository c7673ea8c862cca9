import memoizeOne from "memoize-one";
import { shallow } from "zustand/vanilla/shallow";

const sameArguments = (now: unknown[], before: unknown[]): boolean =>
  now.length === before.length &&
  now.every((arg, i) => arg === before[i] || (!ArrayBuffer.isView(arg) && shallow(arg, before[i])));

/** Keeps the last result for as long as the arguments are shallowly equal. */
export const memoize = <Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): ((...args: Args) => Result) => memoizeOne(compute, sameArguments);

/** Keeps each result for as long as its argument lives. */
export function memoizeWeakly<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => (results.has(key) ? results : results.set(key, compute(key))).get(key) as Result;
}

export const lazy = <Result>(compute: () => Result): (() => Result) => memoize(compute);

/** Loads once, with the first caller's arguments. A load that failed is tried again by the next caller. */
export function loadOnce<Args extends unknown[], Result>(
  load: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  let loading: Promise<Result> | undefined;
  return (...args) =>
    (loading ??= load(...args).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
