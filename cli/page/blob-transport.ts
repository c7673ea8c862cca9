// How files cross between the command and this page.

/** The DevTools protocol turns a file into text, which for one this small still costs less than a request. */
const MOST_INLINE_BYTES = 300_000;

/** Stands for a file in arguments and results: its bytes, or the path at which the command's server holds it. */
interface BlobReference {
  blobReference: Uint8Array<ArrayBuffer> | string;
}

/** One side's way of moving a large file through the command's server. */
export interface BlobTransport {
  send(file: Blob): string | Promise<string>;
  receive(path: string): Blob | undefined | Promise<Blob>;
}

/** Copies arrays and plain objects, with each file turned into a reference, and each reference into a file. */
export async function convertFiles(value: unknown, transport: BlobTransport): Promise<unknown> {
  if (value instanceof Blob) {
    return {
      blobReference:
        value.size > MOST_INLINE_BYTES ? await transport.send(value) : new Uint8Array(await value.arrayBuffer()),
    };
  }
  if (Array.isArray(value)) return Promise.all(value.map((item) => convertFiles(item, transport)));
  if (typeof value !== "object" || !value || ArrayBuffer.isView(value)) return value;
  if ("blobReference" in value) {
    const { blobReference } = value as BlobReference;
    return typeof blobReference === "string" ? transport.receive(blobReference) : new Blob([blobReference]);
  }
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = await convertFiles(copy[key], transport);
  return copy;
}
