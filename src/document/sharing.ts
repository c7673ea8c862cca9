// From a work to a link, and back.
import { mapValues, pickBy } from "es-toolkit";
import type { Model } from "../confignet/model";
import { filterTheta } from "../confignet/parameters";
import { parametersOf } from "../edits/catalogue";
import { type Changes, TARGET_NAMES, valuesFrom } from "../edits/targets";
import type { Latent } from "../networks/plan";
import { type Link, writeLink } from "./link";
import { changesOf, faceStateOf, withValues, withoutIdentity } from "./values";
import { type Work, changedOf, createFace, createWork, selectedFace } from "./work";

/** Without the face, it holds nothing that tells what the face is like. */
export function fragmentOf(model: Model, work: Work, withFace = !work.personal): string {
  if (!withFace) return writeLink(model, { personal: false, changes: withoutIdentity(changesOf(model, work)) });
  const { origin, start, targets } = selectedFace(work);
  const differences = mapValues(changedOf(work), (value, id) => value - start[id]);
  return writeLink(model, { origin, personal: work.personal, changes: { targets, differences } });
}

/** The work that a link with a face opens as. */
export function workOfLink(model: Model, origin: Latent, { personal, changes }: Link, name: string): Work {
  const work = { ...createWork(name, createFace(model, origin)), personal };
  const values = valuesFrom(faceStateOf(model, work), { ...changes, targets: {} });
  return withValues(
    model,
    work,
    values,
    pickBy(changes.targets, (target = "") => TARGET_NAMES.includes(target)),
  );
}

/** A link's edits, for another face than its own. Format 1 holds only differences, and they stay differences. */
export function changesOfLink(model: Model, link: Link): Changes {
  const { version, origin, changes } = link;
  if (!origin || version === 1) return changes;
  const own = changesOf(model, workOfLink(model, origin, link, ""));
  const unknown = filterTheta(changes.differences, (id) => !parametersOf(model).has(id));
  return { ...own, differences: { ...own.differences, ...unknown } };
}
