/** A file whose content is known before it is fetched. */
export interface CheckedFile {
  url: string;
  bytes: number;
  sha256: string;
  /** Whether it may be kept in the browser's Cache Storage. */
  cache?: boolean;
}

/** Where files are fetched from: an absolute URL that ends in a slash. */
export interface FileSource extends Pick<CheckedFile, "cache"> {
  folder: string;
}

/** Told the share done, from 0 to 1. */
export type Progress = (done: number) => void;

/** Reports the share done, and throws to cancel. */
export type Checkpoint = (done: number) => Promise<void>;

const CACHE = "mien-weights";
/** A download that brings nothing for this long has failed. */
const STALL_MS = 30_000;

const nameOf = (url: string): string => new URL(url).pathname.replace(/.*\//, "");

const damaged = (url: string, cause?: unknown): Error =>
  new Error(`Could not download ${nameOf(url)}: what arrived is damaged, or is not that file.`, { cause });

const keyOf = ({ url, sha256 }: CheckedFile): string => `${url}?sha256=${sha256}`;

export async function download(
  url: string,
  cache: RequestCache = "no-store",
  onBytes?: (count: number) => void,
): Promise<ArrayBuffer> {
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), STALL_MS);
  let [timer, count] = [watch(), 0];
  try {
    const response = await fetch(url, { signal: stall.signal, cache });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        clearTimeout(timer);
        timer = watch();
        onBytes?.((count += chunk.length));
        controller.enqueue(chunk);
      },
    });
    return await new Response(response.body.pipeThrough(counter)).arrayBuffer();
  } catch (cause) {
    const reason = cause instanceof Error && cause.name === "Error" ? cause.message : "the connection failed";
    throw new Error(`Could not download ${nameOf(url)}: ${reason}.`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

export async function sha256(bytes: ArrayBuffer): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const matches = async (file: CheckedFile, bytes: ArrayBuffer): Promise<boolean> =>
  (await sha256(bytes)) === file.sha256;

/** Storage that is blocked or full only costs another download. */
async function inCache<T>(file: CheckedFile, use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return file.cache ? await use(await caches.open(CACHE)) : undefined;
  } catch {
    return undefined;
  }
}

export async function fetchChecked(file: CheckedFile, onProgress?: Progress): Promise<ArrayBuffer> {
  const cached = await inCache(file, async (cache) => (await cache.match(keyOf(file)))?.arrayBuffer());
  if (cached && (await matches(file, cached))) return cached;
  // The HTTP cache may hold a bad copy, so it is used only in place of ours, and then checked with the server.
  const bytes = await download(file.url, file.cache ? "no-store" : "no-cache", (count) =>
    onProgress?.(Math.min(1, count / file.bytes)),
  );
  if (!(await matches(file, bytes))) throw damaged(file.url);
  await inCache(file, async (cache) => {
    await cache.delete(file.url, { ignoreSearch: true });
    await cache.put(keyOf(file), new Response(bytes));
  });
  return bytes;
}

/** Makes sure that a file is there when the network is not. Returns whether it had to be fetched. */
export async function keepOffline(file: CheckedFile): Promise<boolean> {
  const isKept = (): Promise<unknown> => inCache(file, (cache) => cache.match(keyOf(file)));
  if (await isKept()) return false;
  await fetchChecked(file);
  if (!(await isKept())) throw new Error(`Could not store ${nameOf(file.url)}.`);
  return true;
}

export async function fetchJson(url: string): Promise<unknown> {
  const text = new TextDecoder().decode(await download(url));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw damaged(url, cause);
  }
}

/** Whether trying again may help. It goes by the message, as an error from a worker has lost its class. */
export const isDownloadFailure = (error: unknown): boolean =>
  error instanceof Error && error.message.startsWith("Could not download");
