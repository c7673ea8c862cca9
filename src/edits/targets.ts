// How a change keeps its meaning on another face, without telling where this face started.
import { mapValues, maxBy, pickBy, words } from "es-toolkit";
import * as v from "valibot";
import { type Parameter, type Theta, filterTheta, idSchema } from "../confignet/parameters";
import { SECTIONS } from "./catalogue";
import { type FaceState, type Limits, atStart, withinLimits } from "./face-state";
import type { Look, SectionSpec } from "./module";

/** By parameter: the name of the target that its value is counted from. Without one, it is counted from the start. */
export type Targets = Partial<Record<string, string>>;

export const targetsSchema = v.record(idSchema, v.string());

/** Edits in the form in which they travel. A value is its target's on the receiving face, plus its difference. */
export interface Changes {
  targets: Targets;
  differences: Theta;
}

/** The target that makes a difference an absolute value. */
export const ABSOLUTE = "zero";
const ENDS = ["low", "high"];
/** A value this close to a target's is at it. */
export const AT_TARGET = 1e-4;

type Resolver = (face: FaceState) => Theta;

const targetName = ({ factors }: SectionSpec, ...parts: string[]): string =>
  [factors[0], ...parts.map((part) => words(part).join("_").toLowerCase())].join(".");

export const lookValues = ({ values }: Look, { start, limits }: FaceState): Theta =>
  withinLimits(limits, values(start));

/** Each section's looks, by their names as targets. */
const LOOKS = SECTIONS.map((section) =>
  (section.looks?.list ?? []).map((look): [string, Resolver] => [
    targetName(section, look.name),
    (face) => lookValues(look, face),
  ]),
);

/** The ends of the dials that move several parameters. */
const DIAL_ENDS = SECTIONS.flatMap((section) =>
  (section.dials ?? [])
    .filter(({ ids }) => ids.length > 1)
    .flatMap((dial) => ENDS.map((name, end) => ({ dial, end, name: targetName(section, dial.label, name) }))),
);

const RESOLVERS = new Map<string, Resolver>([
  [ABSOLUTE, ({ start }) => mapValues(start, () => 0)],
  ...ENDS.map((name, end): [string, Resolver] => [name, ({ limits }) => mapValues(limits, (limit) => limit[end])]),
  ...DIAL_ENDS.map(({ dial, end, name }): [string, Resolver] => [
    name,
    (face) => dial.write(atStart(face), dial.range(face)[end]),
  ]),
  ...LOOKS.flat(),
]);

export const TARGET_NAMES = [...RESOLVERS.keys()];

const resolved = new WeakMap<Limits, Map<string, Theta | undefined>>();

/** Undefined for a name that this release does not know. */
function resolve(face: FaceState, name: string): Theta | undefined {
  const known = resolved.get(face.limits) ?? new Map<string, Theta | undefined>();
  if (!known.has(name)) resolved.set(face.limits, known.set(name, RESOLVERS.get(name)?.(face)));
  return known.get(name);
}

const isAt = (value: number, target?: number): boolean => target !== undefined && Math.abs(value - target) < AT_TARGET;

/** The look of one section that most of its changed values are at, and the parameters that it then stands for. */
function matchLook(face: FaceState, names: string[]): Targets {
  const { start, theta } = face;
  const matches = names.map((name) => {
    const values = resolve(face, name) ?? {};
    const moved = Object.keys(values).filter((id) => !isAt(start[id], values[id]));
    const met = moved.filter((id) => isAt(theta[id], values[id]));
    const ids = met.length === moved.length ? Object.keys(values).filter((id) => isAt(theta[id], values[id])) : met;
    return { name, ids, share: met.length / (moved.length || 1) };
  });
  const best = maxBy(matches, ({ share }) => share);
  return best && best.share > 0.5 ? Object.fromEntries(best.ids.map((id) => [id, best.name])) : {};
}

/**
 * The targets that a face keeps after an edit: the looks that its values are at, however they got there, and those of
 * `before` that still stand. So a swatch that is then adjusted stays that swatch, adjusted.
 */
export function keptTargets(face: FaceState, before: Targets): Targets {
  const moved = (id: string): boolean => face.theta[id] !== face.start[id];
  const inUse = new Set(
    Object.keys(before)
      .filter(moved)
      .map((id) => before[id]),
  );
  // An end holds only while the slider is there, which `describeChanges` sees for itself.
  const lasting = (name = ""): boolean => inUse.has(name) && !ENDS.some((end) => name.split(".").at(-1) === end);
  const stands = (id: string): boolean =>
    lasting(before[id]) && (moved(id) || isAt(face.theta[id], resolve(face, before[id] ?? "")?.[id]));
  const matched = LOOKS.flatMap((looks) =>
    Object.entries(
      matchLook(
        face,
        looks.map(([name]) => name),
      ),
    ),
  );
  return { ...pickBy(before, (_, id) => stands(id)), ...Object.fromEntries(matched) };
}

/** The other of a left and right pair, which share a slider: one may have started at the end that both are now at. */
const twinOf = (id: string): string => id.replace(/(Left|Right)$/, (side) => (side === "Left" ? "Right" : "Left"));

/** A face's edits as they travel. `kept` is what `keptTargets` last gave. */
export function describeChanges(face: FaceState, kept: Targets, parameters: Map<string, Parameter>): Changes {
  const { start, theta } = face;
  const ofDials: Targets = {};
  for (const { dial, end, name } of DIAL_ENDS) {
    const [value, limit] = [dial.read(theta), dial.range(face)[end]];
    if (!isAt(value, limit) || isAt(value, dial.read(start))) continue;
    // Other sliders can bring it to its end too, and leave the rest of its parameters where they were.
    const met = dial.ids.filter((id) => isAt(theta[id], resolve(face, name)?.[id]));
    if (met.length <= dial.ids.length / 2) continue;
    for (const id of dial.ids) if (met.includes(id) || theta[id] !== start[id]) ofDials[id] ??= name;
  }
  const wentTo = (id: string, end: string): boolean =>
    theta[id] !== start[id] && isAt(theta[id], resolve(face, end)?.[id]);
  const changes: Changes = { targets: {}, differences: {} };
  for (const [id, { min, max }] of parameters) {
    const value = theta[id];
    const moved = value !== start[id];
    const exact = [kept[id], ofDials[id], ...ENDS.filter((end) => moved || wentTo(twinOf(id), end))].find(
      (name) => name && isAt(value, resolve(face, name)?.[id]),
    );
    const target =
      exact ?? kept[id] ?? ofDials[id] ?? (moved && (value === min || value === max) ? ABSOLUTE : undefined);
    if (target) changes.targets[id] = target;
    if (!exact && (target || moved))
      changes.differences[id] = value - (target ? (resolve(face, target)?.[id] ?? 0) : start[id]);
  }
  return changes;
}

export const idsOf = ({ targets, differences }: Changes): string[] => Object.keys({ ...targets, ...differences });

/** The values that changes give on a face. Those of a parameter or target that this release lacks are left out. */
export const valuesFrom = (face: FaceState, changes: Changes): Theta =>
  Object.fromEntries(
    idsOf(changes).flatMap((id) => {
      const target = changes.targets[id];
      const from = target === undefined ? face.start : (resolve(face, target) ?? {});
      return Object.hasOwn(from, id) ? [[id, from[id] + (changes.differences[id] ?? 0)]] : [];
    }),
  );

export const filterChanges = ({ targets, differences }: Changes, keep: (id: string) => boolean): Changes => ({
  targets: pickBy(targets, (_, id) => keep(id)),
  differences: filterTheta(differences, keep),
});

/** Targets for values that were chosen as they are, and not by their distance from the start. */
export const absoluteTargets = (values: Theta): Targets => mapValues(values, () => ABSOLUTE);
