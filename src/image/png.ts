// Writes what a canvas cannot: chunks of our own, and colours that have not been multiplied by their opacity.
import CRC32 from "crc-32";
import { zlibSync } from "fflate";
import type { Pixels } from "./pixels";
import { type Bytes, concat, integer, text } from "./bytes";

const SIGNATURE = Uint8Array.of(0x89, ...text("PNG\r\n\x1a\n"));
const HEADER_END = 33;

export type PngChunk = [name: string, content: Bytes];

/** What a decoder of our own gives, for the browser to finish as a PNG. */
export interface Decoded {
  pixels: Pixels;
  /** The chunk that states their colour space, unless it is sRGB. */
  colours?: PngChunk;
  orientation?: number;
}

export const profileChunk = (profile: Uint8Array): PngChunk => ["iCCP", concat(text("ICC\0\0"), zlibSync(profile))];

const chunkParts = ([name, content]: PngChunk): BlobPart[] => [
  integer(content.length, 4, "big"),
  name,
  content,
  integer(CRC32.buf(content, CRC32.str(name)), 4, "big"),
];

export const addPngChunk = (file: Blob, chunk: PngChunk): Blob =>
  new Blob([file.slice(0, HEADER_END), ...chunkParts(chunk), file.slice(HEADER_END)], { type: file.type });

/** `level` is zlib's: 0 does not compress, and is little more than a copy. */
export function writePng({ width, height, data }: Pixels, level: 0 | 3): Blob {
  const stride = 4 * width;
  // Each row starts with its filter, which is none.
  const rows = new Uint8Array((1 + stride) * height);
  for (let y = 0; y < height; y++) rows.set(data.subarray(y * stride, (y + 1) * stride), 1 + y * (1 + stride));
  const RGBA_8 = [8, 6, 0, 0, 0];
  const chunks: PngChunk[] = [
    ["IHDR", Uint8Array.of(...integer(width, 4, "big"), ...integer(height, 4, "big"), ...RGBA_8)],
    ["IDAT", zlibSync(rows, { level })],
    ["IEND", new Uint8Array()],
  ];
  return new Blob([SIGNATURE, ...chunks.flatMap(chunkParts)], { type: "image/png" });
}
