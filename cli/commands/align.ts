import type { Command } from "commander";
import type { FaceChoice } from "../../src/editor/batch";
import { whole, withJobs, withPhotos } from "../arguments";
import { withBrowserPool } from "../browser-pool";
import { type Converter, type OutputOptions, convertAll } from "../convert";
import { planJobs } from "../outputs";
import { say } from "../terminal";

interface Options extends OutputOptions {
  size: number;
  face?: FaceChoice;
  jobs: number;
}

async function run(photos: string[], options: Options): Promise<void> {
  const { face = [0], size, out } = options;
  const [first, several] = face === "all" ? [0, true] : [face[0], face.length > 1];
  const endingOf = (index: number): string => (several ? `.face${index}.png` : ".png");
  const plan = await planJobs(photos, out, () => endingOf(first));
  await withBrowserPool({ jobs: options.jobs, backend: "wasm" }, plan.jobs.length, async (pool) => {
    const align: Converter = async (file, output) => {
      const stem = output.slice(0, -endingOf(first).length);
      return (await pool.call("align", file, face, size)).map(({ index, crop }) => [stem + endingOf(index), crop]);
    };
    say(`${(await convertAll(pool, plan, options, align)).summary}.`);
  });
}

export const defineAlign = (program: Command): Command =>
  withJobs(
    withPhotos(program.command("align").description("crop faces as the editor does, for training")).option(
      "--size <pixels>",
      "the side of each crop",
      whole(32, 2048),
      256,
    ),
  ).action(run);
