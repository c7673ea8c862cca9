import { extname } from "node:path";
import { type Command, Option } from "commander";
import type { ExportType } from "../../src/image/formats";
import { assignments, number, withDrawing, withPhotos } from "../arguments";
import { type OutputOptions, convertAll, planJobs } from "../convert";
import { type RecipeOptions, readRecipe } from "../recipe";
import { say } from "../terminal";
import { type PoolOptions, withBrowserPool } from "../browser-pool";

interface Options extends OutputOptions, RecipeOptions, PoolOptions {
  format?: string;
}

const TYPES: Partial<Record<string, ExportType>> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".jfif": "image/jpeg",
  ".webp": "image/webp",
};
const typeOf = (extension: string) => TYPES[extension.toLowerCase()];

/** Browsers write neither HEIC, which cameras make, nor AVIF, which may be transparent. */
const nearestWritable = (extension: string): string =>
  typeOf(extension) ? extension : /^\.hei[cf]$/i.test(extension) ? ".jpg" : ".png";

async function run(photos: string[], options: Options): Promise<void> {
  const { format, out } = options;
  const jobs = await planJobs(photos, out, format ? () => `.${format}` : nearestWritable);
  await withBrowserPool(options, jobs.length, async (pool) => {
    const recipe = await readRecipe(pool, options);
    await pool.startDrawing();
    const { made, summary } = await convertAll(pool, jobs, options, async (file, output) => [
      [output, await pool.call("edit", file, recipe, typeOf(extname(output)) ?? "image/png")],
    ]);
    say(made ? `${summary}; ${await pool.describeFrameRate()}.` : `${summary}.`);
  });
}

export const defineEdit = (program: Command): Command =>
  withDrawing(
    withPhotos(program.command("edit").description("apply one edit to many photos"))
      .option("--set <name=value>", "set a parameter; may be repeated", assignments(number, "pose.yaw=0.2"))
      .option("--preset <file>", "apply a preset from a file that the editor saved")
      .option("--preset-name <name>", "which preset, if the file has several")
      .option("--link <url>", "apply a link's edits")
      .option("--refine", "fit the generator to each face first, which is slow without a GPU")
      .addOption(new Option("--format <name>", "the format of every result").choices(["png", "jpg", "webp"])),
  ).action(run);
