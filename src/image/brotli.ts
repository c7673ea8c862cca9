// JPEG XL compresses its metadata with Brotli, which Chrome's DecompressionStream lacks.
import init, { DecompressStream } from "brotli-dec-wasm/web";
import wasmUrl from "brotli-dec-wasm/web/bg.wasm?url";

/** Stops at `most` bytes. */
export async function unpackBrotli(packed: Uint8Array, most: number): Promise<Uint8Array> {
  await init({ module_or_path: wasmUrl });
  return new DecompressStream().decompress(packed, most).buf;
}
