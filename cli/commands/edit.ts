import { extname } from "node:path";
import { type Command, Option } from "commander";
import { type ExportType, PHOTO_FORMATS } from "../../src/image/formats";
import { assignments, number, withDrawing, withPhotos } from "../arguments";
import { type PoolOptions, withBrowserPool } from "../browser-pool";
import { type OutputOptions, convertAll } from "../convert";
import { planJobs } from "../outputs";
import { type RecipeOptions, readRecipe } from "../recipe";
import { say, warn } from "../terminal";

interface Options extends OutputOptions, RecipeOptions, PoolOptions {
  format?: string;
}

const isOf = (format: keyof typeof PHOTO_FORMATS, extension: string): boolean =>
  PHOTO_FORMATS[format].extensions.includes(extension.toLowerCase());

const WRITABLE = ["jpeg", "png", "webp"] as const;

const typeOf = (extension: string): ExportType => `image/${WRITABLE.find((each) => isOf(each, extension)) ?? "png"}`;

/** Cameras make HEIC, and MPO, whose second picture is not kept. The other formats may be lossless or transparent. */
function nearestWritable(extension: string): string {
  if (isOf("heic", extension) || extension.toLowerCase() === ".mpo") return ".jpg";
  return WRITABLE.some((format) => isOf(format, extension)) ? extension : ".png";
}

async function run(photos: string[], options: Options): Promise<void> {
  const { format, out } = options;
  const plan = await planJobs(photos, out, format ? () => `.${format}` : nearestWritable);
  await withBrowserPool(options, plan.jobs.length, async (pool) => {
    const recipe = await readRecipe(pool, options);
    await pool.startDrawing();
    const { made, summary } = await convertAll(pool, plan, options, async (photo, output, input) => {
      const { file, warnings } = await pool.call("edit", photo, recipe, typeOf(extname(output)));
      for (const warning of warnings) warn(`${input}: ${warning}`);
      return [[output, file]];
    });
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
      .option("--look-at-camera", "turn the eyes to the lens, after the other edits")
      .option("--refine", "fit the generator to each face first, which is slow without a GPU")
      .option("--no-metadata", "leave out the author, copyright, caption, date and resolution")
      .addOption(new Option("--format <name>", "the format of every result").choices(["png", "jpg", "webp"])),
  ).action(run);
