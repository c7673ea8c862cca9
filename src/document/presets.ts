import { isEqual } from "es-toolkit";
import * as v from "valibot";
import { thetaSchema } from "../confignet/parameters";
import { type Changes, targetsSchema } from "../edits/targets";
import { withoutIdentity } from "./values";
import { fromNewerVersion } from "./versions";

export interface Preset extends Changes {
  name: string;
}

export const PRESET_LIMITS = { kilobytes: 5000, presets: 500, name: 200 };
const FORMAT = 2;

const preset = v.pipe(
  v.object({
    name: v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(PRESET_LIMITS.name)),
    targets: v.optional(targetsSchema, {}),
    differences: thetaSchema,
  }),
  v.transform(({ name, ...changes }): Preset => ({ name, ...withoutIdentity(changes) })),
);
const header = v.object({ mien: v.literal("presets"), format: v.unknown() });
const file = v.object({
  format: v.picklist([1, FORMAT]),
  presets: v.pipe(v.array(preset), v.maxLength(PRESET_LIMITS.presets)),
});

export const writePresets = (presets: Preset[]): string =>
  JSON.stringify({ mien: "presets", format: FORMAT, presets }, null, 2);

export function readPresets(text: string): Preset[] {
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), text);
  if (!json.success) {
    throw new Error(
      text.includes("\0")
        ? "This presets file is not UTF-8 text. Save it again as UTF-8."
        : `This is not a presets file. ${json.issues[0].message}`,
    );
  }
  if (!v.is(header, json.output)) throw new Error("This is not a Mien presets file.");
  if (Number(json.output.format) > FORMAT) throw fromNewerVersion("These presets were");
  const result = v.safeParse(file, json.output);
  if (result.success) return result.output.presets;
  const [issue] = result.issues;
  throw new Error(`This presets file is damaged at "${v.getDotPath(issue)}": ${issue.message}.`);
}

export async function readPresetFile(blob: Blob): Promise<Preset[]> {
  if (blob.size > 1000 * PRESET_LIMITS.kilobytes)
    throw new Error(`This file is too large to hold presets. The limit is ${PRESET_LIMITS.kilobytes} kB.`);
  return readPresets(await blob.text());
}

/** The only preset of a file needs no name. */
export function choosePreset(presets: Preset[], name?: string): Preset {
  const preset =
    name === undefined && presets.length === 1
      ? presets[0]
      : presets.find((each) => each.name.normalize() === name?.normalize());
  if (preset) return preset;
  if (!presets.length) throw new Error("This file holds no presets.");
  throw new Error(`Name one of this file's presets: ${presets.map((each) => JSON.stringify(each.name)).join(", ")}.`);
}

/** The name that a preset had before it was numbered. */
const unnumbered = ({ name }: Preset): string => name.replace(/ \(\d+\)$/, "");

/** Adds presets without replacing any: one whose name is taken gets a number, and a copy is skipped. */
export function mergePresets(existing: Preset[], added: Preset[]): Preset[] {
  const merged = [...existing];
  for (const preset of added) {
    const stem = unnumbered(preset).slice(0, PRESET_LIMITS.name - 6);
    const isCopy = (other: Preset): boolean =>
      (other.name === preset.name || unnumbered(other) === stem) &&
      isEqual({ ...other, name: "" }, { ...preset, name: "" });
    if (merged.some(isCopy)) continue;
    const taken = new Set(merged.map((other) => other.name));
    let { name } = preset;
    for (let number = 2; taken.has(name); number++) name = `${stem} (${number})`;
    merged.push({ ...preset, name });
  }
  if (merged.length > PRESET_LIMITS.presets)
    throw new Error(`Mien keeps at most ${PRESET_LIMITS.presets} presets. Delete some first.`);
  return merged;
}
