// Options that several commands take, and readers of their values.
import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import { uniq } from "es-toolkit";
import type { FaceChoice } from "../src/editor/batch";
import { BACKENDS } from "../src/render/scene";

/** Each job holds its own copy of the networks. */
const MOST_JOBS_UNASKED = 4;

export function number(text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError(`"${text}" is not a number.`);
  return Number(text);
}

export const whole =
  (least: number, most = Infinity) =>
  (text: string): number => {
    const value = number(text);
    if (Number.isSafeInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `Give a whole number, ${most < Infinity ? `${least} to ${most}` : `${least} or more`}.`,
    );
  };

/** For an option that is given as NAME=VALUE, any number of times. */
export const assignments =
  <Value>(read: (text: string) => Value, example: string) =>
  (text: string, earlier: Record<string, Value> = {}): Record<string, Value> => {
    const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
    if (!name) throw new InvalidArgumentError(`Write it like ${example}.`);
    return { ...earlier, [name.trim()]: read(value) };
  };

const faces = (text: string, earlier: FaceChoice = []): FaceChoice =>
  text === "all" || earlier === "all"
    ? "all"
    : uniq([...earlier, ...text.split(",").map(whole(0))]).sort((a, b) => a - b);

export const withJobs = (command: Command): Command =>
  command.option(
    "--jobs <count>",
    "how many copies of the engine work at once",
    whole(1, 256),
    Math.min(MOST_JOBS_UNASKED, availableParallelism()),
  );

export const withDrawing = (command: Command): Command =>
  withJobs(command)
    .addOption(new Option("--backend <name>", "what draws (default: the first that works)").choices(BACKENDS))
    .option("--model <id>", "another model of this installation");

export const withPhotos = (command: Command): Command =>
  command
    .argument("<photos...>", "photos, or folders of them")
    .requiredOption("--out <folder>", "where the results go")
    .option("--face <numbers>", 'which faces, from 0, the largest: "0,2" or "all" (default: 0)', faces)
    .option("--overwrite", "replace earlier results; any other file is never replaced")
    .addOption(new Option("--skip-existing", "pass over photos whose result exists").conflicts("overwrite"));
