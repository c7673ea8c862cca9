import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { assignOutputs } from "./outputs";

const assign = (paths) =>
  assignOutputs(
    paths.map((path) => ({ path, name: path.split("/")[1] })),
    "out",
    (extension) => extension.replace("heic", "jpg"),
  );

test("a photo that can keep its name does", () => {
  const jobs = assign(["a/x.heic", "b/x.jpg", "c/X.JPG", "c/x-2.jpg", "b/x.jpg"]);
  expect(Object.fromEntries(jobs.map(({ input, output }) => [input, output]))).toEqual({
    "b/x.jpg": "out/x.jpg",
    "c/X.JPG": "out/X-3.JPG",
    "c/x-2.jpg": "out/x-2.jpg",
    "a/x.heic": "out/x-4.jpg",
  });
});

test("in any order, no output is shared or lands on an input, even where case and accents fold", () => {
  const parts = [
    ["a/", "b/", "out/"],
    ["x", "X", "x-2", "x-3", "x-2-2", "\u00e9", "e\u0301"],
    [".jpg", ".JPG", ".heic"],
  ];
  const path = fc.tuple(...parts.map((choices) => fc.constantFrom(...choices))).map((chosen) => chosen.join(""));
  const fold = (name) => resolve(name).normalize().toLowerCase();
  fc.assert(
    fc.property(fc.uniqueArray(path, { selector: fold, maxLength: 20 }), (paths) => {
      const jobs = assign(paths);
      expect(assign(paths.toReversed())).toEqual(jobs);
      expect(new Set(jobs.map(({ output }) => fold(output))).size).toBe(paths.length);
      for (const { output } of jobs) expect(paths.map(fold)).not.toContain(fold(output));
    }),
    { seed: 1, numRuns: 500 },
  );
});
