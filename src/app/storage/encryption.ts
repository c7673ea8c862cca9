// IndexedDB leaves deleted values in its files, so each item is encrypted under a key of its own. The keys lie in Cache
// Storage, where each is a file that deleting removes. Callers hold the storage lock.

const KEYS = "mien-keys";
const [KEY_BYTES, IV_BYTES] = [32, 12];

/** Bytes and not a Blob, which Safari's private windows refuse to store. */
export interface Encrypted {
  iv: Uint8Array<ArrayBuffer>;
  data: ArrayBuffer;
  type: string;
}

const addressOf = (id: string): string => `/mien-keys/${id}`;

async function keyOf(id: string, use: "encrypt" | "decrypt"): Promise<CryptoKey> {
  const keys = await caches.open(KEYS);
  let bytes = await (await keys.match(addressOf(id)))?.arrayBuffer();
  if (!bytes && use === "decrypt") throw new Error("This work is no longer saved.");
  if (!bytes)
    await keys.put(addressOf(id), new Response((bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES)).buffer)));
  return crypto.subtle.importKey("raw", bytes, "AES-GCM", false, [use]);
}

export async function encrypt(id: string, content: Blob): Promise<Encrypted> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const data = await crypto.subtle.encrypt(
    { name: "AES-GCM", iv },
    await keyOf(id, "encrypt"),
    await content.arrayBuffer(),
  );
  return { iv, data, type: content.type };
}

export const decrypt = async (id: string, { iv, data, type }: Encrypted): Promise<Blob> =>
  new Blob([await crypto.subtle.decrypt({ name: "AES-GCM", iv }, await keyOf(id, "decrypt"), data)], { type });

export const encryptJson = (id: string, value: unknown): Promise<Encrypted> =>
  encrypt(id, new Blob([JSON.stringify(value)]));

export const decryptJson = async (id: string, encrypted: Encrypted): Promise<unknown> =>
  JSON.parse(await (await decrypt(id, encrypted)).text());

export async function destroyKeysExcept(ids: Set<string>): Promise<void> {
  const keys = await caches.open(KEYS);
  for (const request of await keys.keys()) if (!ids.has(request.url.replace(/.*\//, ""))) await keys.delete(request);
}
