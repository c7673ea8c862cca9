// Reading and setting the parameters of a work's selected face.
import { isEqual, omit, pickBy, uniq } from "es-toolkit";
import { clamp } from "../base/maths";
import type { Model } from "../confignet/model";
import { type Theta, factorOf, filterTheta } from "../confignet/parameters";
import { isOfPicture, moduleOf, parametersOf, showsInPhoto, titleOf } from "../edits/catalogue";
import type { FaceState, Limits } from "../edits/face-state";
import { limitsFor } from "../edits/limits";
import type { Trait } from "../edits/shared/traits";
import {
  type Changes,
  type Targets,
  describeChanges,
  filterChanges,
  idsOf,
  keptTargets,
  valuesFrom,
} from "../edits/targets";
import { type Work, changedOf, selectedFace, thetaOf, withFace } from "./work";

/** By a face's start: on a generated face, and in a photo. */
const limits = new WeakMap<Theta, Limits[]>();

export function faceStateOf(model: Model, work: Work): FaceState {
  const { start } = selectedFace(work);
  const known = limits.get(start) ?? [];
  limits.set(start, known);
  const inPhoto = work.photo !== undefined;
  return { start, theta: thetaOf(work), limits: (known[Number(inPhoto)] ??= limitsFor(model, start, inPhoto)) };
}

/** Sets parameters, clipped to their valid range. `targets`, if given, replace the targets that those had. */
export function withValues(model: Model, work: Work, values: Theta, targets?: Targets): Work {
  const face = selectedFace(work);
  const { start } = face;
  const all = changedOf(work);
  for (const [id, value] of Object.entries(values)) {
    const parameter = parametersOf(model).get(id);
    if (!parameter) throw new Error(`There is no parameter named "${id}".`);
    if (!Number.isFinite(value)) throw new Error(`"${id}" must be a finite number.`);
    all[id] = value === start[id] ? value : clamp(value, parameter.min, parameter.max);
  }
  const [picture, changed] = [true, false].map((ofPicture) =>
    filterTheta(all, (id) => all[id] !== start[id] && isOfPicture(id) === ofPicture),
  );
  const before = targets ? { ...omit(face.targets, Object.keys(values)), ...targets } : face.targets;
  const kept = keptTargets({ ...faceStateOf(model, work), theta: { ...start, ...all } }, before);
  const next = { ...face, changed, targets: pickBy(kept, (_, id) => !isOfPicture(id)) };
  const same = isEqual([changed, next.targets, picture], [face.changed, face.targets, work.picture]);
  return same ? work : { ...withFace(work, work.selected, next), picture };
}

export const withChanges = (model: Model, work: Work, changes: Changes): Work =>
  withValues(model, work, valuesFrom(faceStateOf(model, work), changes), changes.targets);

/** Who the person is. Edits that are passed on never hold these. */
const PERSONAL_FACTORS = ["identity", "head_shape"];

export const withoutIdentity = (changes: Changes): Changes =>
  filterChanges(changes, (id) => !PERSONAL_FACTORS.includes(factorOf(id)));

/** The selected face's edits, as they carry over to another face. */
export const changesOf = (model: Model, work: Work): Changes =>
  describeChanges(faceStateOf(model, work), selectedFace(work).targets, parametersOf(model));

/** What to tell the user of the parts of `changes` that this release lacks. */
export function leftOutWarnings(model: Model, work: Work, changes: Changes): string[] {
  const face = faceStateOf(model, work);
  const values = valuesFrom(face, changes);
  const left = idsOf(changes).find((id) => !(id in values));
  if (!left) return [];
  const missing = left in face.start ? `target named "${changes.targets[left]}"` : `parameter named "${left}"`;
  return [`Some edits were left out: there is no ${missing}.`];
}

/** Says why, for those of the parameters `ids` that are edited and cannot show. `missing` is what the photo lacks. */
export function hiddenWarnings(work: Work, ids: string[], missing: Trait[]): string[] {
  const [theta, changed] = [thetaOf(work), changedOf(work)];
  const reasons = ids.flatMap((id) => {
    if (!(id in changed)) return [];
    const factor = factorOf(id);
    if (work.photo && !showsInPhoto(factor))
      return `${titleOf(factor)} changes only the generator’s picture, and does not show on a photo.`;
    const obstacle = moduleOf(factor)?.obstacle?.(id, { start: selectedFace(work).start, theta, missing });
    return obstacle ? `${obstacle}, so some of this edit cannot show.` : [];
  });
  return uniq(reasons);
}
