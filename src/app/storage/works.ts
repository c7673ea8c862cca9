// Saved works, as the rest of the page uses them.
import type { Model } from "../../confignet/model";
import { fromRecord, toRecord } from "../../document/saved-work";
import type { Work } from "../../document/work";
import { exclusively } from "./database";
import {
  type Summary,
  deleteRecords,
  fingerprintsOf,
  readRecord,
  readSummaries,
  readSummary,
  readThumbnail,
  writeRecord,
  writeThumbnail,
} from "./rows";

export type SavedEntry = Summary & { thumbnail?: Blob };

/** Where a work is saved, and the stamp that its record had when this tab last read or wrote it. */
export interface Slot {
  id: string;
  savedAt?: number;
}

/** Newest first. */
export const listSaved = async (role: Summary["role"]): Promise<Summary[]> =>
  (await exclusively(readSummaries)).filter((summary) => summary.role === role);

export const withThumbnails = (summaries: Summary[]): Promise<SavedEntry[]> =>
  Promise.all(summaries.map(async (summary) => ({ ...summary, thumbnail: await readThumbnail(summary.id) })));

export async function loadWork(model: Model, id: string): Promise<{ work: Work; savedAt: number }> {
  const { record, files, savedAt } = await exclusively(() => readRecord(id));
  return { work: fromRecord(model, record, files), savedAt };
}

/**
 * Gives the slot that now holds the work, or "forgotten" if its record has been deleted. That is another slot if the work
 * is new and the same is saved already, or if another tab has written its record meanwhile.
 */
export const saveWork = (
  model: Model,
  work: Work,
  slot: Slot,
  role: Summary["role"] = "work",
): Promise<Required<Slot> | "forgotten"> =>
  exclusively(async () => {
    const { record, files } = toRecord(model, work);
    const stored = await readSummary(slot.id);
    if (slot.savedAt !== undefined && !stored) return "forgotten";
    const { content } = await fingerprintsOf(record);
    const twin =
      !stored && role === "work"
        ? (await readSummaries()).find((other) => other.role === role && other.content === content)
        : undefined;
    const conflicts = stored && stored.savedAt !== slot.savedAt && stored.content !== content;
    const next = {
      id: twin?.id ?? (conflicts ? crypto.randomUUID() : slot.id),
      savedAt: Math.max(Date.now(), (stored?.savedAt ?? 0) + 1),
    };
    await writeRecord({ ...next, role }, record, files);
    return next;
  });

export const saveThumbnail = (id: string, picture: Blob): Promise<void> =>
  exclusively(async () => {
    if (await readSummary(id)) await writeThumbnail(id, picture);
  });

/** Deletes records for good, and with a work, the animation's states of its photo or face. Returns all that it deleted. */
export const deleteSaved = (chosen: string[] | "all"): Promise<string[]> =>
  exclusively(async () => {
    const all = await readSummaries();
    const isChosen = (id: string): boolean => chosen === "all" || chosen.includes(id);
    const subjects = all.flatMap(({ id, role, subject }) => (role === "work" && isChosen(id) ? [subject] : []));
    const ids = all.flatMap(({ id, role, subject }) =>
      isChosen(id) || (role === "state" && subjects.includes(subject)) ? [id] : [],
    );
    await deleteRecords((id) => isChosen(id) || ids.includes(id));
    return ids;
  });
