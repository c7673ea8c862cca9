// How works and their files lie in the database. Callers hold the storage lock.
import { delMany, get, keys, promisifyRequest } from "idb-keyval";
import { sha256 } from "../../base/download";
import { type Theta, isEmpty } from "../../confignet/parameters";
import type { WorkRecord } from "../../document/saved-work";
import { database, putRows } from "./database";
import { type Encrypted, decrypt, decryptJson, destroyKeysExcept, encrypt, encryptJson } from "./encryption";

/** What can be known of a saved work without opening it. */
export interface Summary {
  id: string;
  savedAt: number;
  model: string;
  name: string;
  /** A "state" belongs to the animation, and is not listed in Recent. */
  role: "work" | "state";
  /** The same for all works of one photo, or of one generated face. */
  subject: string;
  /** The same for works that would open alike. */
  content: string;
  /** The id that each of its files is stored under, by the name that its record gives it. */
  files: Record<string, string>;
}

interface Row {
  id: string;
  savedAt: number;
  /** Not encrypted, so that files stay whose work cannot be read at the moment. */
  fileIds: string[];
  summary: Encrypted;
  record: Encrypted;
}

const rowKey = (id: string): string => `work/${id}`;
const thumbnailKey = (id: string): string => `thumbnail/${id}`;
const fileKey = (id: string): string => `file/${id}`;

const allRows = (): Promise<Row[]> =>
  database("readonly", (store) =>
    promisifyRequest(store.getAll(IDBKeyRange.bound("work/", "work/\uffff")) as IDBRequest<Row[]>),
  );

/** Undefined once its key has been destroyed. */
const summaryOf = (row: Row): Promise<Summary | undefined> =>
  decryptJson(row.id, row.summary).catch(() => undefined) as Promise<Summary | undefined>;

/** Newest first. */
export const readSummaries = async (): Promise<Summary[]> =>
  (await Promise.all((await allRows()).map(summaryOf)))
    .filter((summary) => summary !== undefined)
    .sort((a, b) => b.savedAt - a.savedAt);

export async function readSummary(id: string): Promise<Summary | undefined> {
  const row = await get<Row>(rowKey(id), database);
  return row && summaryOf(row);
}

async function readEncrypted(key: string, id: string): Promise<Blob | undefined> {
  const stored = await get<Encrypted>(key, database);
  return stored && decrypt(id, stored).catch(() => undefined);
}

export const readThumbnail = (id: string): Promise<Blob | undefined> => readEncrypted(thumbnailKey(id), id);

export const writeThumbnail = async (id: string, picture: Blob): Promise<void> =>
  putRows([[thumbnailKey(id), await encrypt(id, picture)]]);

export async function readRecord(
  id: string,
): Promise<{ savedAt: number; record: unknown; files: Map<string, Blob | undefined> }> {
  const [row, summary] = [await get<Row>(rowKey(id), database), await readSummary(id)];
  if (!row || !summary) throw new Error("This work is no longer saved.");
  const files = new Map<string, Blob | undefined>();
  for (const [name, fileId] of Object.entries(summary.files))
    files.set(name, await readEncrypted(fileKey(fileId), fileId));
  return { savedAt: row.savedAt, record: await decryptJson(id, row.record), files };
}

/** A record's `subject` and `content`. */
export async function fingerprintsOf({
  model,
  name,
  photo,
  faces,
  tone,
}: WorkRecord): Promise<Pick<Summary, "subject" | "content">> {
  const hashOf = (value: unknown): Promise<string> => sha256(new TextEncoder().encode(JSON.stringify(value)).buffer);
  // A link rounds its values.
  const rounded = (theta: Theta): string[] =>
    Object.entries(theta)
      .map(([id, value]) => `${id}=${value.toFixed(4)}`)
      .sort();
  const subject = photo?.id ?? (await hashOf(faces[0].origin));
  const edits = faces.flatMap(({ index, changed, refinement }) =>
    refinement || !isEmpty(changed) ? [index, rounded(changed), refinement?.z] : [],
  );
  return {
    subject,
    content: await hashOf([model, subject, photo && [name, photo.meshes.length], edits, rounded(tone)]),
  };
}

/** Writes a record whole or not at all. A file that any work has already is not stored again. */
export async function writeRecord(
  about: Pick<Summary, "id" | "savedAt" | "role">,
  record: WorkRecord,
  files: Map<string, Blob>,
): Promise<void> {
  const { id, savedAt } = about;
  const before = (await readSummary(id))?.files ?? {};
  const names = [...files.keys()];
  const holders = names.every((name) => name in before)
    ? [before]
    : (await readSummaries()).map((other) => other.files);
  const rows: [string, unknown][] = [];
  const fileIds: Record<string, string> = {};
  for (const [name, file] of files) {
    const known = holders.find((holder) => name in holder)?.[name];
    fileIds[name] = known ?? crypto.randomUUID();
    if (!known) rows.push([fileKey(fileIds[name]), await encrypt(fileIds[name], file)]);
  }
  const summary: Summary = {
    ...about,
    model: record.model,
    name: record.name,
    ...(await fingerprintsOf(record)),
    files: fileIds,
  };
  const row: Row = {
    id,
    savedAt,
    fileIds: Object.values(fileIds),
    summary: await encryptJson(id, summary),
    record: await encryptJson(id, record),
  };
  await putRows([...rows, [rowKey(id), row]]);
  if (Object.keys(before).some((name) => !files.has(name))) await deleteRecords(() => false);
}

/** Deletes records, and every thumbnail, file and key that no other record uses. The keys go first. */
export async function deleteRecords(isDeleted: (id: string) => boolean): Promise<void> {
  const kept = new Set((await allRows()).flatMap(({ id, fileIds }) => (isDeleted(id) ? [] : [id, ...fileIds])));
  await destroyKeysExcept(kept);
  const unused = (await keys<string>(database)).filter(
    (key) => key.includes("/") && !kept.has(key.replace(/.*\//, "")),
  );
  await delMany(unused, database);
}
