// Moves what the first release stored, unencrypted, into today's database. Callers hold the storage lock.
import { createStore, del, delMany, get, keys } from "idb-keyval";
import { sha256 } from "../../base/download";
import { mergePresets, readPresets } from "../../document/presets";
import { type WorkRecord, photoFileName } from "../../document/saved-work";
import { updatePresets } from "./presets";
import { readSummary, writeRecord, writeThumbnail } from "./rows";

const OLD_DATABASE = "mien";

type OldRecord = WorkRecord & { id: string; savedAt: number; files: string[] };

/** Each work leaves the old database once it is in the new, so an interrupted move goes on, and needs little room. */
export async function migrate(): Promise<void> {
  if (!(await indexedDB.databases()).some(({ name }) => name === OLD_DATABASE)) return;
  const old = createStore(OLD_DATABASE, "saved");
  const readFile = async (key: string): Promise<Blob | undefined> => {
    const stored = await get<{ type: string; bytes: ArrayBuffer }>(key, old);
    return stored && new Blob([stored.bytes], { type: stored.type });
  };
  const workKeys = (await keys<string>(old)).filter((key) => key.startsWith("work/"));
  const records = (await Promise.all(workKeys.map((key) => get<OldRecord>(key, old)))).filter(
    (record) => record !== undefined,
  );

  for (const [i, { id: oldId, savedAt, files: names, ...record }] of records.entries()) {
    const files = new Map<string, Blob>();
    for (const name of names) {
      const file = await readFile(name);
      if (file && record.photo && name === photoFileName(record.photo.id)) {
        record.photo.id = await sha256(await file.arrayBuffer());
        files.set(photoFileName(record.photo.id), file);
      } else if (file) files.set(name, file);
    }
    // A tab of the old release may have written it again since an earlier move.
    const moved = await readSummary(oldId);
    const id = moved && moved.savedAt !== savedAt ? crypto.randomUUID() : oldId;
    await writeRecord({ id, savedAt, role: "work" }, record, files);
    const thumbnail = await readFile(`thumbnail/${oldId}`);
    if (thumbnail) await writeThumbnail(id, thumbnail);
    const unshared = names.filter((name) => !records.slice(i + 1).some((later) => later.files.includes(name)));
    await delMany([`work/${oldId}`, `thumbnail/${oldId}`, ...unshared], old);
  }

  const presets = await get<string>("presets", old);
  if (presets) await updatePresets((all) => mergePresets(all, readPresets(presets)));
  await del("presets", old);
  await old("readonly", ({ transaction }) => transaction.db.close());
  // Not awaited: it waits for every tab of the old release to close.
  indexedDB.deleteDatabase(OLD_DATABASE);
}
