// A link's fragment is `v1-MODEL-PAYLOAD`; docs/formats.md gives the payload's layout.
import CRC32 from "crc-32";
import { clamp, range } from "../base/maths";
import type { Model } from "../confignet/model";
import type { Parameter, Theta } from "../confignet/parameters";
import type { Latent } from "../networks/plan";
import { fromNewerVersion } from "./versions";
import { PRECISION, levelOf, valueOf } from "./work";

export interface Link {
  /** Absent from an "edits only" link. */
  origin?: Latent;
  personal: boolean;
  differences: Theta;
}

const VERSION = 1;
/** Letters and digits only: chat programs take `_` and `*` for formatting, and drop a final `-`. */
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const CHECKSUM_DIGITS = 5;
const LONGEST = 4000;
const FEW = 17;
const KINDS = ["edits", "face", "personal"] as const;
/** The edits share these bits, which keeps the longest link under 1,000 characters. */
const EDIT_BITS = { total: 2300, most: 24, extraForPose: 6 };

const damaged = (): Error => new Error("This link is damaged or cut short. Ask for it again, and copy all of it.");

/** Each difference is a whole number of steps, up to this many, of its parameter's valid range. A turn shows most. */
function stepsFor({ factor }: Parameter, count: number): number {
  const { total, most, extraForPose } = EDIT_BITS;
  return 2 ** (Math.min(most, Math.floor(total / count) + (factor === "pose" ? extraForPose : 0)) - 1);
}

function digitsOf(number: bigint): string {
  let text = "";
  for (let rest = number; rest > 0n; rest /= 62n) text = DIGITS[Number(rest % 62n)] + text;
  return text;
}

const checksum = (text: string): string =>
  digitsOf(BigInt(CRC32.str(text) >>> 0))
    .padStart(CHECKSUM_DIGITS, "0")
    .slice(-CHECKSUM_DIGITS);

export function writeLink(model: Model, { origin, personal, differences }: Link): string {
  const parameters = [...model.parameters.values()];
  const changed = parameters.filter(({ id }) => differences[id]);

  const fields: [value: number, radix: number][] = [
    [KINDS.indexOf(!origin ? "edits" : personal ? "personal" : "face"), 4],
  ];
  for (const part of ["z", "pose"] as const) {
    for (const value of origin?.[part] ?? []) fields.push([levelOf(value, PRECISION[part]), PRECISION.levels]);
  }
  // Each changed parameter is named by its place in the list: one by one if they are few, else by a mask.
  fields.push([changed.length, 1024]);
  if (changed.length <= FEW) for (const parameter of changed) fields.push([parameters.indexOf(parameter), 1024]);
  else
    fields.push(
      [parameters.length, 1024],
      ...parameters.map((parameter): [number, number] => [Number(changed.includes(parameter)), 2]),
    );
  for (const parameter of changed) {
    const [{ id, min, max }, steps] = [parameter, stepsFor(parameter, changed.length)];
    fields.push([steps + Math.round(clamp(differences[id] / (max - min), -1, 1) * steps), 2 * steps + 1]);
  }
  const number = fields.reduceRight((rest, [value, radix]) => rest * BigInt(radix) + BigInt(value), 1n);
  const text = `v${VERSION}-${model.manifest.id}-${digitsOf(number)}`;
  return text + checksum(text);
}

/** Checks a fragment, and tells which model it needs. Punctuation after it, and line breaks in it, are ignored. */
export function inspectLink(fragment: string): { model: string; payload: string } {
  const text = fragment
    .slice(0, LONGEST)
    .replace(/^#/, "")
    .replace(/\s|%20|%0A|%0D/gi, "");
  const version = Number(/^v(\d+)-/.exec(text)?.[1]);
  if (version > VERSION) throw fromNewerVersion("This link was");
  const [whole, model, digits] = /^v1-([0-9a-f]{8})-([0-9A-Za-z]+)/.exec(text) ?? [];
  if (!whole || checksum(whole.slice(0, -CHECKSUM_DIGITS)) !== whole.slice(-CHECKSUM_DIGITS)) throw damaged();
  return { model, payload: digits.slice(0, -CHECKSUM_DIGITS) };
}

export function readLink(model: Model, fragment: string): Link {
  const { model: id, payload } = inspectLink(fragment);
  if (id !== model.manifest.id) throw new Error(`This link needs model ${id}, which this copy of Mien does not have.`);
  let rest = [...payload].reduce((number, digit) => number * 62n + BigInt(DIGITS.indexOf(digit)), 0n);
  const take = (radix: number): number => {
    const value = Number(rest % BigInt(radix));
    rest /= BigInt(radix);
    return value;
  };
  const takeValues = (count: number, step: number): number[] =>
    range(count).map(() => valueOf(take(PRECISION.levels), step));

  const kind = KINDS.at(take(4));
  const { latentSize, pose } = model.manifest;
  const origin =
    kind === "edits"
      ? undefined
      : { z: takeValues(latentSize, PRECISION.z), pose: takeValues(pose.length, PRECISION.pose) };
  const parameters = [...model.parameters.values()];
  const count = take(1024);
  const places = count <= FEW ? range(count).map(() => take(1024)) : range(take(1024)).filter(() => take(2));
  if (!kind || places.length !== count || places.some((place) => place >= parameters.length)) throw damaged();

  const differences = Object.fromEntries(
    places.map((place) => {
      const [{ id, min, max }, steps] = [parameters[place], stepsFor(parameters[place], count)];
      return [id, ((take(2 * steps + 1) - steps) / steps) * (max - min)];
    }),
  );
  if (rest !== 1n) throw damaged();
  return { origin, personal: kind === "personal", differences };
}
