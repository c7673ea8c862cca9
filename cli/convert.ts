// What `mien edit` and `mien align` share: the files that each photo becomes.
import { basename, parse } from "node:path";
import pMap from "p-map";
import { DiskFullError, makeWritable, openFile, writeWhole } from "./disk";
import { IN_PLACE_SUFFIX, type Job, type Plan } from "./outputs";
import { type OverwriteOptions, createWriteCheck } from "./overwriting";
import { Progress, blame, counted, failFile, rate, warn } from "./terminal";
import type { BrowserPool } from "./browser-pool";

export interface OutputOptions extends OverwriteOptions {
  out: string;
}

/** Makes a photo's files, each with its path. The first is `output`. */
export type Converter = (file: Blob, output: string, input: string) => Promise<[string, Blob][]>;

/** Returns how many were made, and a line that sums it up. */
export async function convertAll(
  pool: Pick<BrowserPool, "closed" | "concurrency">,
  { jobs, inputs }: Plan,
  { out, ...options }: OutputOptions,
  convert: Converter,
): Promise<{ made: number; summary: string }> {
  await makeWritable(out).catch(blame(out));
  const progress = new Progress(jobs.length);
  const mayWrite = await createWriteCheck(inputs, options);
  let [written, skipped, beside] = [0, 0, 0];

  async function run({ input, output }: Job): Promise<void> {
    if (!(await mayWrite(output))) {
      skipped++;
      return progress.count("passed");
    }
    const files = await convert(await openFile(input), output, input);
    const allowed = await Promise.all(files.map(([path]) => mayWrite(path)));
    // `output` goes last, and so marks the photo as done.
    for (const [path, content] of files.filter((_, i) => allowed[i]).reverse()) {
      await writeWhole(path, content);
      written++;
    }
    const [name, stem] = [basename(output), parse(input).name];
    if (name.startsWith(`${stem}${IN_PLACE_SUFFIX}.`)) beside++;
    else if (!name.startsWith(`${stem}.`)) warn(`${input}: written as ${name}, as its name is taken.`);
    progress.count("made");
  }

  await pMap(
    jobs,
    (job) =>
      run(job).catch((error: unknown) => {
        if (pool.closed || error instanceof DiskFullError) throw error;
        failFile(job.input, error);
        progress.count("passed");
      }),
    { concurrency: pool.concurrency },
  );
  if (beside)
    warn(
      `A photo is never replaced, so ${counted(beside, "result has", "results have")} "${IN_PLACE_SUFFIX}" in the name.`,
    );
  const { made, passed } = progress;
  const others = `${skipped ? `, ${skipped} skipped` : ""}${passed > skipped ? `, ${passed - skipped} failed` : ""}`;
  const pace = rate((progress.finish() * written) / made);
  return {
    made,
    summary: `Wrote ${counted(written, "image")} to ${out}${others}${made ? `: ${pace} images a second` : ""}`,
  };
}
