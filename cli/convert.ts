// What `mien edit` and `mien align` share: the files that each photo becomes.
import { existsSync } from "node:fs";
import { basename, parse } from "node:path";
import pMap from "p-map";
import { makeWritable, openFile, writeWhole } from "./disk";
import { type Job, assignOutputs, listInputs } from "./outputs";
import { Progress, UsageError, blame, counted, failFile, rate, warn } from "./terminal";
import type { BrowserPool } from "./browser-pool";

export interface OutputOptions {
  out: string;
  overwrite?: boolean;
  skipExisting?: boolean;
}

/** Makes a photo's files, each with its path. The first is `output`. */
export type Converter = (file: Blob, output: string) => Promise<[string, Blob][]>;

export async function planJobs(paths: string[], out: string, extensionFor: (extension: string) => string) {
  const jobs = assignOutputs(await listInputs(paths, out), out, extensionFor);
  if (!jobs.length) throw new UsageError(`There are no photos in ${paths.join(", ")}.`);
  return jobs;
}

/** Returns how many were made, and a line that sums it up. */
export async function convertAll(
  pool: BrowserPool,
  jobs: Job[],
  { out, overwrite, skipExisting }: OutputOptions,
  convert: Converter,
): Promise<{ made: number; summary: string }> {
  await makeWritable(out).catch(blame(out));
  const progress = new Progress(jobs.length);
  let [written, skipped] = [0, 0];

  function mayWrite(path: string): boolean {
    if (overwrite || !existsSync(path)) return true;
    if (skipExisting) return false;
    throw new Error(`${path} exists already. Add --overwrite or --skip-existing.`);
  }

  async function run({ input, output }: Job): Promise<void> {
    if (!mayWrite(output)) {
      skipped++;
      return progress.count("passed");
    }
    const files = (await convert(await openFile(input), output)).filter(([path]) => mayWrite(path));
    // `output` goes last, and so marks the photo as done.
    for (const [path, content] of files.reverse()) {
      await writeWhole(path, content);
      written++;
    }
    if (!basename(output).startsWith(`${parse(input).name}.`))
      warn(`${input}: written as ${basename(output)}, as its name is taken.`);
    progress.count("made");
  }

  await pMap(
    jobs,
    (job) =>
      run(job).catch((error: unknown) => {
        if (pool.closed) throw error;
        failFile(job.input, error);
        progress.count("passed");
      }),
    { concurrency: pool.concurrency },
  );
  const { made, passed } = progress;
  const others = `${skipped ? `, ${skipped} skipped` : ""}${passed > skipped ? `, ${passed - skipped} failed` : ""}`;
  const pace = rate((progress.finish() * written) / made);
  return {
    made,
    summary: `Wrote ${counted(written, "image")} to ${out}${others}${made ? `: ${pace} images a second` : ""}`,
  };
}
