import { shallow } from "zustand/vanilla/shallow";

/** Keeps the last result for as long as the arguments are shallowly equal. */
export function memoize<Args extends unknown[], Result>(compute: (...args: Args) => Result): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    const known = last?.args;
    if (!last || !args.every((arg, i) => arg === known?.[i] || (!ArrayBuffer.isView(arg) && shallow(arg, known?.[i]))))
      last = { args, result: compute(...args) };
    return last.result;
  };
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
