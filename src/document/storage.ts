// Saved work and presets, in this browser's IndexedDB.
import { attempt } from "es-toolkit";
import { createStore, get, promisifyRequest } from "idb-keyval";
import * as v from "valibot";
import type { Model } from "../confignet/model";
import { type Preset, readPresets, writePresets } from "./presets";
import { type Summary, fromRecord, summarySchema, toRecord } from "./saved-work";
import type { Work } from "./work";

const database = createStore("mien", "saved");

/** Safari's private windows refuse to store a Blob. */
interface StoredFile {
  type: string;
  bytes: ArrayBuffer;
}

const pack = async (file: Blob): Promise<StoredFile> => ({ type: file.type, bytes: await file.arrayBuffer() });
const unpack = (file?: StoredFile): Blob | undefined => file && new Blob([file.bytes], { type: file.type });

const read = <T>(store: IDBObjectStore, key: string) => promisifyRequest(store.get(key) as IDBRequest<T | undefined>);
const has = async (store: IDBObjectStore, key: string) => (await promisifyRequest(store.count(key))) > 0;
/** Awaited one by one: when a request fails, only that request knows why. */
const put = (store: IDBObjectStore, key: string, value: unknown) => promisifyRequest(store.put(value, key));

/** All of `change` is stored, or none. It may await only the store's own requests. */
const transact = <T>(change: (store: IDBObjectStore) => Promise<T>): Promise<T> =>
  database("readwrite", async (store) => {
    const result = await change(store).catch((error: unknown) => {
      // This throws if the failure has ended the transaction already.
      attempt(() => store.transaction.abort());
      throw error;
    });
    await promisifyRequest(store.transaction);
    return result;
  });

const workKey = (id: string): string => `work/${id}`;
const thumbnailKey = (id: string): string => `thumbnail/${id}`;

async function summariesIn(store: IDBObjectStore): Promise<Summary[]> {
  const records: unknown[] = await promisifyRequest(store.getAll(IDBKeyRange.bound("work/", "work/\uffff")));
  return records.flatMap((record) => (v.is(summarySchema, record) ? [v.parse(summarySchema, record)] : []));
}

/** Newest first. */
export const listWork = async (): Promise<Summary[]> =>
  (await database("readonly", summariesIn)).sort((a, b) => b.savedAt - a.savedAt);

export const loadWork = (model: Model, id: string): Promise<{ work: Work; savedAt: number }> =>
  database("readonly", async (store) => {
    const record = await read(store, workKey(id));
    if (!v.is(summarySchema, record)) throw new Error("This work is no longer saved.");
    const files = new Map<string, Blob | undefined>();
    for (const key of record.files) files.set(key, unpack(await read(store, key)));
    return { work: fromRecord(model, record, files), savedAt: record.savedAt };
  });

/**
 * Saves a work whole or not at all, and returns the time that it is stamped with. If its record is no longer the one
 * stamped `knownAt`, another tab has saved it since; then nothing is written, and the result is undefined.
 */
export async function saveWork(work: Work, knownAt: number | undefined): Promise<number | undefined> {
  const savedAt = Math.max(Date.now(), (knownAt ?? 0) + 1);
  const { record, files } = toRecord(work, savedAt);
  const packed = new Map<string, StoredFile>();
  // A transaction cannot wait for a file's bytes. So it names one that it lacks, and is tried again with it.
  for (;;) {
    const outcome = await transact(async (store) => {
      const stored = await read<Summary>(store, workKey(work.id));
      if (stored && stored.savedAt !== knownAt) return undefined;
      for (const [key, file] of files) if (!packed.has(key) && !(await has(store, key))) return { key, file };
      for (const [key, file] of packed) await put(store, key, file);
      await put(store, workKey(work.id), record);
      return savedAt;
    });
    if (typeof outcome !== "object") return outcome;
    packed.set(outcome.key, await pack(outcome.file));
  }
}

export async function saveThumbnail(id: string, picture: Blob): Promise<void> {
  const file = await pack(picture);
  await transact(async (store) => (await has(store, workKey(id))) && put(store, thumbnailKey(id), file));
}

export const loadThumbnail = async (id: string): Promise<Blob | undefined> =>
  unpack(await get(thumbnailKey(id), database));

/** Deletes works, and those of their files that no other work shares. */
export const forgetWork = (ids: string[]): Promise<void> =>
  transact(async (store) => {
    const all = await summariesIn(store);
    const shared = new Set(all.flatMap(({ id, files }) => (ids.includes(id) ? [] : files)));
    for (const { id, files } of all.filter(({ id }) => ids.includes(id))) {
      for (const key of [workKey(id), thumbnailKey(id), ...files]) if (!shared.has(key)) store.delete(key);
    }
  });

const presetsIn = (text: string | undefined): Preset[] => (text ? readPresets(text) : []);

export const loadPresets = async (): Promise<Preset[]> => presetsIn(await get<string>("presets", database));

/** Reads and writes in one transaction, so that two tabs never undo each other's presets. */
export const changePresets = (change: (presets: Preset[]) => Preset[]): Promise<Preset[]> =>
  transact(async (store) => {
    const presets = change(presetsIn(await read(store, "presets")));
    await put(store, "presets", writePresets(presets));
    return presets;
  });
