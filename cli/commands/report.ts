import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { pMapIterable } from "p-map";
import { EXTRAS, IDENTITY_FILE, LABELS_FILE } from "../../src/dataset/layout";
import type { Measurement } from "../../src/dataset/measure";
import { type Report, ReportBuilder } from "../../src/dataset/report";
import { TITLE_END, decimal, percent, reportPage } from "../../src/dataset/report-page";
import { withJobs } from "../arguments";
import { isFolder, isPhotoName, listFolder, makeWritable, openFile, writeWhole } from "../disk";
import { readGroups } from "../groups";
import { notPhotos } from "../inputs";
import { Skipped } from "../skipped";
import { Progress, UsageError, blame, counted, failFile, say } from "../terminal";
import { type BrowserPool, withBrowserPool } from "../browser-pool";

interface Options {
  out?: string;
  groups?: string;
  json?: boolean;
  jobs: number;
}

/** What `mien dataset` writes beside an identity's pictures. */
const SET_FILES: string[] = [LABELS_FILE, IDENTITY_FILE, ...EXTRAS];

async function picturesIn(folder: string, skipped?: Skipped): Promise<string[]> {
  const pictures: string[] = [];
  for (const name of (await isFolder(folder)) ? await listFolder(folder) : []) {
    const path = join(folder, name);
    if (isPhotoName(name)) pictures.push(path);
    else if (skipped && !SET_FILES.includes(name))
      skipped.add((await isFolder(path)) ? "folders within an identity's" : notPhotos(name), path);
  }
  return pictures;
}

async function survey(folder: string): Promise<{ identities: string[]; total: number }> {
  const identities: string[] = [];
  const skipped = new Skipped();
  let total = 0;
  for (const name of await listFolder(folder).catch(blame(folder))) {
    if (isPhotoName(name)) skipped.add("pictures outside an identity's folder", join(folder, name));
    const { length } = await picturesIn(join(folder, name), skipped);
    if (length) identities.push(name);
    total += length;
  }
  if (!total) throw new UsageError(`${folder} is not a data set: it needs a folder of pictures for each identity.`);
  skipped.report();
  return { identities, total };
}

async function measureAll(
  pool: BrowserPool,
  folder: string,
  identities: string[],
  progress: Progress,
  groups?: Map<string, string>,
): Promise<Report> {
  async function* pictures() {
    for (const identity of identities) {
      const paths = await picturesIn(join(folder, identity));
      yield* paths.map((path, i) => ({ identity, path, last: i === paths.length - 1 }));
    }
  }
  async function measure(path: string): Promise<Measurement | undefined> {
    try {
      return await pool.call("measure", await openFile(path));
    } catch (error) {
      if (pool.closed) throw error;
      return void failFile(path, error);
    }
  }
  const measured = pMapIterable(pictures(), async (each) => ({ ...each, sample: await measure(each.path) }), {
    concurrency: pool.concurrency,
  });
  const builder = new ReportBuilder();
  const samples: Measurement[] = [];
  for await (const { identity, last, sample } of measured) {
    progress.count(sample ? "made" : "passed");
    if (sample) samples.push(sample);
    if (last) builder.addIdentity(samples.splice(0), groups?.get(identity));
  }
  progress.finish();
  return builder.finish();
}

/** Measuring can take hours, so the page's place is checked first. */
async function claimPage(out: string): Promise<void> {
  if (await isFolder(out)) throw new UsageError(`${out} is a folder. Give --out a file's name.`);
  const isReport = async () => (await readFile(out, "utf8").catch(blame(out))).includes(`${TITLE_END}</title>`);
  if (existsSync(out) && !(await isReport()))
    throw new UsageError(
      `${out} exists already, and is not an earlier report, so it is never replaced. Choose another --out.`,
    );
  await makeWritable(dirname(out)).catch(blame(dirname(out)));
}

async function run(folder: string, options: Options): Promise<void> {
  const { out = join(folder, "report.html"), jobs } = options;
  const { identities, total } = await survey(folder);
  const groupsIn = (path: string) =>
    openFile(path)
      .then(async (file) => readGroups(Buffer.from(await file.arrayBuffer()), identities))
      .catch(blame(path));
  const groups = options.groups === undefined ? undefined : await groupsIn(options.groups);
  await claimPage(out);
  const report = await withBrowserPool({ jobs, backend: "wasm" }, total, (pool) =>
    measureAll(pool, folder, identities, new Progress(total), groups),
  );
  if (!report.images) throw new Error("No picture could be read.");
  // Again, as a file may have been put there since.
  await claimPage(out);
  await writeWhole(out, reportPage(report, basename(resolve(folder))));
  const { separation, images } = report;
  const size = `${counted(images, "image")} of ${counted(report.identities, "identity", "identities")}`;
  const figures = `EER ${percent(separation?.eer)}, FDR ${decimal(separation?.fdr)}`;
  say(options.json ? JSON.stringify(report) : `Wrote ${out}: ${size}, ${figures}.`);
}

export const defineReport = (program: Command): Command =>
  withJobs(
    program
      .command("report")
      .description("measure how well a data set's identities can be told apart")
      .argument("<folder>", "a folder of aligned pictures for each identity")
      .option("--groups <file>", 'a CSV table with the columns "identity" and "group"')
      .option("--out <file>", "where the page goes (default: report.html in the folder)")
      // Accepted as in the other commands, but an earlier report is replaced without it.
      .addOption(new Option("--overwrite").hideHelp())
      .option("--json", "print the figures as JSON"),
  ).action(run);
