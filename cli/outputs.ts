// The file that each photo becomes.
import { basename, dirname, extname, join, resolve } from "node:path";
import { memoize, sortBy, uniqBy } from "es-toolkit";
import { realFolder } from "./disk";
import { type Input, listInputs } from "./inputs";
import { isMadeByMien } from "./overwriting";
import { Skipped } from "./skipped";
import { UsageError } from "./terminal";

export interface Job {
  input: string;
  output: string;
}

export interface Plan {
  jobs: Job[];
  /** What no result may replace. */
  inputs: string[];
}

/** For a result that would otherwise land on its own photo. The editor names its exports so too. */
export const IN_PLACE_SUFFIX = "-mien";

/** Some file systems take paths that differ only in case, or in how an accent is encoded, for one. */
const folded = (path: string): string => path.normalize().toUpperCase();

/**
 * No output is an input, and no two inputs share one, whatever order they come in: the later ones get "-2", "-3" and
 * so on.
 */
export function assignOutputs(inputs: Input[], out: string, extensionFor: (extension: string) => string): Job[] {
  const real = memoize(realFolder);
  const placeOf = (path: string): string => join(real(dirname(path)), basename(path));
  const keyOf = (path: string): string => folded(placeOf(path));
  const wishes = inputs.map(({ path, name }) => {
    const own = extname(name);
    const [plain, extension] = [join(out, name.slice(0, name.length - own.length)), extensionFor(own)];
    const inPlace = real(dirname(path)) === real(dirname(plain)) && keyOf(path) === keyOf(plain + extension);
    // Those that keep their whole name come first.
    const rank = extension === own ? 0 : 1;
    return { path, source: resolve(path), stem: inPlace ? plain + IN_PLACE_SUFFIX : plain, extension, rank };
  });
  const sorted = uniqBy(sortBy(wishes, ["rank", "source", "stem"]), ({ path }) => placeOf(path));
  const sources = new Set(sorted.map(({ path }) => keyOf(path)));
  const wished = new Set(sorted.map(({ stem, extension }) => keyOf(stem + extension)));
  const copies = new Map<string, number>();
  return sorted.map(({ path, stem, extension }) => {
    let output = stem + extension;
    const key = keyOf(output);
    let copy = copies.get(key) ?? 0;
    if (copy || sources.has(key)) {
      copy ||= 1;
      do output = `${stem}-${++copy}${extension}`;
      while (wished.has(keyOf(output)) || sources.has(keyOf(output)));
    }
    copies.set(key, copy || 1);
    return { input: path, output };
  });
}

/** Mien's own files where results go are taken for an earlier run's, so that running again edits nothing twice. */
export async function planJobs(
  paths: string[],
  out: string,
  extensionFor: (extension: string) => string,
): Promise<Plan> {
  const skipped = new Skipped();
  const found = await listInputs(paths, out, skipped);
  const real = memoize(realFolder);
  const resultFolders = new Set(found.map(({ name }) => real(dirname(join(out, name)))));
  const photos: Input[] = [];
  for (const input of found) {
    if (resultFolders.has(real(dirname(input.path))) && (await isMadeByMien(input.path)))
      skipped.add("Mien's own results in --out (choose another --out to use them)", input.path);
    else photos.push(input);
  }
  skipped.report();
  if (!photos.length) throw new UsageError(`There are no photos to use in ${paths.join(", ")}.`);
  const inputs = [...photos, ...found.filter(({ named }) => named)].map(({ path }) => path);
  return { jobs: assignOutputs(photos, out, extensionFor), inputs };
}
