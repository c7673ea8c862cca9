// What a link's payload holds; docs/formats.md gives the layout.
import CRC32 from "crc-32";
import { groupBy, intersection, partition, zip } from "es-toolkit";
import { clamp, range } from "../base/maths";
import type { Model } from "../confignet/model";
import { factorOf } from "../confignet/parameters";
import { OWN_PARAMETERS, parametersOf } from "../edits/catalogue";
import { type Changes, TARGET_NAMES } from "../edits/targets";
import type { Latent } from "../networks/plan";
import { type LinkField, damagedLink, inspectLink, readFields, writeFields } from "./link-text";
import { PRECISION, levelOf, valueOf } from "./work";

export interface Link {
  version: number;
  /** Absent from an "edits only" link. */
  origin?: Latent;
  personal: boolean;
  /** With a face, every difference is from its start, so that the link draws that picture whatever the looks become. */
  changes: Changes;
}

const KINDS = ["edits", "face", "personal"] as const;
const COUNT = 1024;
/** Up to this many parameters are listed one by one, which is then shorter than a mask. */
const FEW = 17;
/** Edits of numbered parameters share `total` bits, which keeps a link that changes everything under `LONGEST_WRITTEN` characters. */
const EDIT_BITS = { total: 2300, most: 24, extraForPose: 6, hashed: 18 };
const LONGEST_WRITTEN = 1000;
const HASHES = 2 ** 20;
/** Format 1 numbered these after the generator's parameters. */
const FORMAT_1_TAIL = ["pose.roll", "picture.exposure", "picture.warmth"];

/** What stands in a link for the name of a target, or of a parameter that the generator does not read. */
export const hashOfName = (name: string): number => (CRC32.str(name) >>> 0) % HASHES;

/** A name from a newer release keeps its hash, and is reported when the link is applied. */
const nameOfHash = (hash: number, names: string[]): string =>
  names.find((name) => hashOfName(name) === hash) ?? `unknown.${hash}`;

/** Each difference is a whole number of steps, up to its number here, of its parameter's valid range. A turn shows most. */
function stepsFor(moved: string[], numbered: string[]): number[] {
  const { total, most, extraForPose, hashed } = EDIT_BITS;
  const shared = Math.floor(total / intersection(moved, numbered).length);
  return moved.map((id) => {
    const bits = numbered.includes(id) ? Math.min(most, shared + (factorOf(id) === "pose" ? extraForPose : 0)) : hashed;
    return 2 ** (bits - 1);
  });
}

function spanOf(model: Model, id: string): number {
  const { min = 0, max = 1 } = parametersOf(model).get(id) ?? {};
  return max - min;
}

/** Names a set of parameters: the `numbered` ones by their places, and then the rest by their hashes. */
function writeIds(ids: string[], numbered: string[]): LinkField[] {
  const [placed, hashed] = partition(ids, (id) => numbered.includes(id));
  const places =
    placed.length <= FEW
      ? placed.map((id): LinkField => [numbered.indexOf(id), COUNT])
      : [
          [numbered.length, COUNT] satisfies LinkField,
          ...numbered.map((id): LinkField => [Number(placed.includes(id)), 2]),
        ];
  return [
    [placed.length, COUNT],
    ...places,
    [hashed.length, COUNT],
    ...hashed.map((id): LinkField => [hashOfName(id), HASHES]),
  ];
}

/** `isListed` says which parameters are given a difference. */
function encode(
  model: Model,
  { origin, personal, changes }: Omit<Link, "version">,
  isListed: (id: string) => boolean,
): string {
  const [ids, numbered] = [[...parametersOf(model).keys()], [...model.parameters.keys()]];
  const fields: LinkField[] = [[KINDS.indexOf(!origin ? "edits" : personal ? "personal" : "face"), 4]];
  for (const part of ["z", "pose"] as const) {
    for (const value of origin?.[part] ?? []) fields.push([levelOf(value, PRECISION[part]), PRECISION.levels]);
  }
  const moved = ids.filter(isListed);
  fields.push(...writeIds(moved, numbered));
  for (const [id, steps] of zip(moved, stepsFor(moved, numbered))) {
    fields.push([
      steps + Math.round(clamp((changes.differences[id] ?? 0) / spanOf(model, id), -1, 1) * steps),
      2 * steps + 1,
    ]);
  }
  const byTarget = Object.entries(
    groupBy(
      ids.filter((id) => changes.targets[id]),
      (id) => changes.targets[id] ?? "",
    ),
  );
  fields.push([byTarget.length, COUNT]);
  for (const [name, members] of byTarget) fields.push([hashOfName(name), HASHES], ...writeIds(members, numbered));
  return writeFields(model.manifest.id, fields);
}

export function writeLink(model: Model, link: Omit<Link, "version">): string {
  const isMoved = (id: string): boolean => Boolean(link.changes.differences[id]);
  const fragment = encode(model, link, isMoved);
  if (!link.origin || fragment.length < LONGEST_WRITTEN) return fragment;
  // With all numbered parameters listed, each gets fewer bits, which can be shorter than listing most of them.
  const whole = encode(model, link, (id) => isMoved(id) || model.parameters.has(id));
  return whole.length < fragment.length ? whole : fragment;
}

/** Takes a whole address, or only its fragment. */
export function readLink(model: Model, link: string): Link {
  const { version, model: needed, payload } = inspectLink(link);
  if (needed !== model.manifest.id)
    throw new Error(`This link needs model ${needed}, which this copy of Mien does not have.`);
  const numbered = [...model.parameters.keys(), ...(version === 1 ? FORMAT_1_TAIL : [])];
  const own = OWN_PARAMETERS.map(({ id }) => id);

  return readFields(payload, (take) => {
    const takeList = <T>(item: () => T): T[] => (version === 1 ? [] : range(take(COUNT)).map(item));
    const takeValues = (count: number, step: number): number[] =>
      range(count).map(() => valueOf(take(PRECISION.levels), step));
    function takeIds(): string[] {
      const count = take(COUNT);
      const places = count <= FEW ? range(count).map(() => take(COUNT)) : range(take(COUNT)).filter(() => take(2));
      if (places.length !== count || places.some((place) => place >= numbered.length)) throw damagedLink();
      return [...places.map((place) => numbered[place]), ...takeList(() => nameOfHash(take(HASHES), own))];
    }

    const kind = KINDS.at(take(4));
    if (!kind) throw damagedLink();
    const { latentSize, pose } = model.manifest;
    const origin =
      kind === "edits"
        ? undefined
        : { z: takeValues(latentSize, PRECISION.z), pose: takeValues(pose.length, PRECISION.pose) };
    const moved = takeIds();
    const differences = zip(moved, stepsFor(moved, numbered)).map(([id, steps]): [string, number] => {
      return [id, ((take(2 * steps + 1) - steps) / steps) * spanOf(model, id)];
    });
    const targets = takeList(() => {
      const name = nameOfHash(take(HASHES), TARGET_NAMES);
      return takeIds().map((id): [string, string] => [id, name]);
    });
    const changes = { differences: Object.fromEntries(differences), targets: Object.fromEntries(targets.flat()) };
    return { version, origin, personal: kind === "personal", changes };
  });
}
