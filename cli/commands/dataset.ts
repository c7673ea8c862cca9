import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { pick, sortBy } from "es-toolkit";
import { EXTRAS, type Extra, IDENTITY_FILE, identityFolder } from "../../src/dataset/layout";
import { type DatasetOptions, METHODS, isGuarded } from "../../src/dataset/options";
import { writeIdentities } from "../../src/dataset/write";
import { assignments, number, whole, withDrawing } from "../arguments";
import { claimFolder, readJson } from "../dataset-folder";
import { Progress, blame, counted, rate, say, warn } from "../terminal";
import { type PoolOptions, withBrowserPool } from "../browser-pool";

/** From this many identities, the guard holds up the first picture by seconds. */
const SLOW_GUARD = 10_000;

interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

interface Options extends PoolOptions, Omit<DatasetOptions, "ranges">, Partial<Record<Extra, boolean>> {
  out: string;
  range?: DatasetOptions["ranges"];
  shard?: Shard;
}

function readShard(text: string): Shard {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError("Write it like 2/8, from 1/8 to 8/8.");
  return { index, count };
}

function readRange(text: string): number[] {
  const ends = text.split(/:|\.\./);
  if (ends.length > 2) throw new InvalidArgumentError("Give LOW:HIGH, or one value.");
  return [ends[0], ends[ends.length - 1]].map(number);
}

function* identitiesOf({ identities, shard = { index: 1, count: 1 } }: Options): Iterable<number> {
  for (let identity = shard.index - 1; identity < identities; identity += shard.count) yield identity;
}

/** Read back from the folder, so that a resumed run tells of the same identities as a whole one. */
async function describeBounds(options: Options): Promise<string> {
  let [least, most, total, count] = [Infinity, -Infinity, 0, 0];
  for (const identity of identitiesOf(options)) {
    const lb = Number((await readJson(join(options.out, identityFolder(identity), IDENTITY_FILE))).lb);
    [least, most, total, count] = [Math.min(least, lb), Math.max(most, lb), total + lb, count + 1];
  }
  if (!isGuarded(options) || most <= options.lb) return `lb used: ${most}.`;
  const [mean, low, high] = [total / count, least, most].map((value) => value.toFixed(3));
  return `lb used: ${mean} on average, ${low} to ${high}. The guard raised it from ${options.lb}; --allow-overlap turns that off.`;
}

async function run(options: Options): Promise<void> {
  const { out, perIdentity, shard = { index: 1, count: 1 } } = options;
  const identities = Math.floor((options.identities - shard.index) / shard.count) + 1;
  const wanted = {
    ...pick(options, ["identities", "perIdentity", "lb", "seed", "method", "allowOverlap"]),
    // Sorted, so that the order of the options leaves no trace in the files.
    ranges: Object.fromEntries(sortBy(Object.entries(options.range ?? {}), [([id]) => id])),
  };
  const extras = EXTRAS.filter((extra) => options[extra]);
  await withBrowserPool(options, identities * perIdentity, async (pool) => {
    await pool.startDrawing();
    const record = await pool.call("describeDataset", wanted, extras).catch(blame("The options are wrong"));
    const store = await claimFolder(out, record, await pool.call("licenceNotice"));
    if (isGuarded(options) && options.identities >= SLOW_GUARD)
      warn(`The guard reads all ${options.identities} identities before the first picture.`);
    const progress = new Progress(identities * perIdentity);
    await writeIdentities(identitiesOf(options), {
      record,
      store,
      make: (identity, index, draw) => pool.call("sample", record, identity, index, draw),
      concurrency: pool.concurrency,
      onPicture: (kept) => progress.count(kept ? "passed" : "made"),
    });
    const [pace, { made, passed }] = [progress.finish(), progress];
    const kept = passed ? ` (${passed} more were there already)` : "";
    const speed = made ? `: ${rate(pace)} images a second; ${await pool.describeFrameRate()}` : "";
    say(
      `Wrote ${counted(made, "image")} of ${counted(identities, "identity", "identities")} to ${out}${kept}${speed}.`,
    );
    if (identities && options.method !== "noise") say(await describeBounds(options));
  });
}

export const defineDataset = (program: Command): Command =>
  withDrawing(
    program
      .command("dataset")
      .description("draw labelled faces of people who do not exist; run it again to resume")
      .requiredOption("--identities <count>", "how many people", whole(1))
      .requiredOption("--per-identity <count>", "how many pictures of each", whole(1))
      .requiredOption("--out <folder>", "where the set goes")
      .option("--lb <cosine>", "the least cosine of a sample to its identity; 1 is no perturbation", number, 0.6)
      .option("--seed <number>", "the same seed gives the same set", number, 0)
      .addOption(new Option("--method <name>", "how an identity varies").choices(METHODS).default("idperturb"))
      .option("--allow-overlap", "do not raise lb to keep identities apart")
      .option(
        "--range <name=low:high>",
        "draw a parameter uniformly from a range; may be repeated",
        assignments(readRange, "pose.yaw=-0.3:0.3"),
      )
      .option("--masks", "also write hair and person masks")
      .option("--landmarks", "also write the 478 points of the face mesh")
      .option("--crops", "also write 112 px crops for face recognition")
      .option("--shard <i/n>", "write only every nth identity, starting at the ith", readShard),
  ).action(run);
