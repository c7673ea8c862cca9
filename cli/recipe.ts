// The edit that `mien edit` is asked for, checked before any photo is read.
import { uniq } from "es-toolkit";
import { type Theta, factorOf } from "../src/confignet/parameters";
import type { FaceChoice, Recipe } from "../src/editor/batch";
import { TARGET_NAMES, idsOf } from "../src/edits/targets";
import type { BrowserPool } from "./browser-pool";
import { openFile } from "./disk";
import { UsageError, blame, warn } from "./terminal";

export interface RecipeOptions {
  set?: Theta;
  preset?: string;
  presetName?: string;
  link?: string;
  lookAtCamera?: boolean;
  face?: FaceChoice;
  refine?: boolean;
  metadata?: boolean;
}

function unknownParameter(id: string, known: string[]): UsageError {
  const kin = known.filter((other) => factorOf(other) === id.split(".")[0]);
  const choices = kin.length ? kin : uniq(known.map((other) => `${factorOf(other)}.*`));
  return new UsageError(`There is no parameter named "${id}". There are ${choices.join(", ")}.`);
}

export async function readRecipe(pool: BrowserPool, options: RecipeOptions): Promise<Recipe> {
  const {
    set = {},
    preset,
    presetName,
    link,
    lookAtCamera = false,
    face = [0],
    refine = false,
    metadata = true,
  } = options;
  const known = new Map((await pool.call("parameters")).map((parameter) => [parameter.id, parameter]));
  for (const [id, value] of Object.entries(set)) {
    const parameter = known.get(id);
    if (!parameter) throw unknownParameter(id, [...known.keys()]);
    const { min, max } = parameter;
    if (value < min || value > max) warn(`${id}=${value} is clipped to its range, ${min} to ${max}.`);
  }
  if (presetName !== undefined && preset === undefined) throw new UsageError("--preset-name needs --preset.");
  const ofPreset = (path: string) =>
    openFile(path)
      .then((file) => pool.call("presetChanges", file, presetName))
      .catch(blame(path));
  const changes = [
    ...(link === undefined ? [] : [await pool.call("linkChanges", link).catch(blame("--link"))]),
    ...(preset === undefined ? [] : [await ofPreset(preset)]),
  ];
  for (const id of uniq([...changes.flatMap(idsOf), ...Object.keys(set)])) {
    if (!known.has(id)) warn(`"${id}" is not a parameter, and is ignored.`);
  }
  for (const name of uniq(changes.flatMap(({ targets }) => Object.values(targets))))
    if (name && !TARGET_NAMES.includes(name)) warn(`"${name}" is not a target, and is ignored.`);
  return { changes, values: set, lookAtCamera, faces: face, refine, metadata };
}
