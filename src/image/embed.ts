// Puts metadata where each format keeps it.
import { range } from "../base/maths";
import { type Bytes, integer, nameAt, text } from "./bytes";
import type { Credits } from "./credits";
import { MARKER, SEGMENT_BYTES, writeSegment } from "./jpeg";
import type { Size } from "./pixels";
import { type PngChunk, addPngChunk } from "./png";
import { type SourceType, writeXmp } from "./provenance";
import { writeExif } from "./write-exif";

interface Metadata {
  xmp: Bytes;
  exif?: Bytes;
  resolution?: number[];
}

const JPEG_XMP_LABEL = text("http://ns.adobe.com/xap/1.0/\0");
const INCHES_A_METRE = 100 / 2.54;

/** Halves the longest texts until the packet fits a JPEG's segment. The Exif data is always smaller. */
function fitted(source: SourceType | undefined, credits: Credits, most = SEGMENT_BYTES): Metadata {
  const cut = (value?: string): string | undefined => value?.slice(0, most).replace(/\p{Cs}$/u, "");
  const authors = cut(credits.authors?.join("\0"))?.split("\0");
  const kept = { ...credits, authors, copyright: cut(credits.copyright), caption: cut(credits.caption) };
  const xmp = text(writeXmp(source, kept));
  if (JPEG_XMP_LABEL.length + xmp.length > SEGMENT_BYTES) return fitted(source, credits, most >> 1);
  return { xmp, exif: writeExif(kept), resolution: credits.resolution };
}

function inJpeg(file: Blob, head: Bytes, { xmp, exif, resolution }: Metadata): BlobPart[] {
  // JFIF's segment must stay first.
  const rest = head[3] === MARKER.jfif ? 4 + head[4] * 256 + head[5] : 2;
  const VERSION_AND_INCHES = "JFIF\0\x01\x01\x01";
  const density = resolution?.map((value) => integer(Math.round(value), 2, "big"));
  return [
    file.slice(0, 2),
    density ? writeSegment(MARKER.jfif, text(VERSION_AND_INCHES), ...density, new Uint8Array(2)) : file.slice(2, rest),
    exif ? writeSegment(MARKER.metadata, text("Exif\0\0"), exif) : "",
    writeSegment(MARKER.metadata, JPEG_XMP_LABEL, xmp),
    file.slice(rest),
  ];
}

function inPng(file: Blob, { xmp, exif, resolution }: Metadata): Blob {
  const METRES = 1;
  const chunks: PngChunk[] = [["iTXt", Uint8Array.from([...text("XML:com.adobe.xmp\0\0\0\0\0"), ...xmp])]];
  const density = resolution?.flatMap((value) => [...integer(Math.round(value * INCHES_A_METRE), 4, "big")]);
  if (exif) chunks.push(["eXIf", exif]);
  if (density) chunks.push(["pHYs", Uint8Array.of(...density, METRES)]);
  return chunks.reduce(addPngChunk, file);
}

const riffChunk = (name: string, ...parts: BlobPart[]): Blob => {
  const content = new Blob(parts);
  return new Blob([name, integer(content.size, 4, "little"), content, new Uint8Array(content.size % 2)]);
};

function inWebp(file: Blob, head: Bytes, { xmp, exif }: Metadata, { width, height }: Size): Blob {
  const FLAG = { xmp: 4, exif: 8 };
  const extended = nameAt(head, 12) === "VP8X";
  const flags = (extended ? head[20] : 0) | FLAG.xmp | (exif ? FLAG.exif : 0);
  return riffChunk(
    "RIFF",
    "WEBP",
    riffChunk("VP8X", integer(flags, 4, "little"), integer(width - 1, 3, "little"), integer(height - 1, 3, "little")),
    file.slice(extended ? 30 : 12),
    exif ? riffChunk("EXIF", exif) : "",
    riffChunk("XMP ", xmp),
  );
}

/** For a PNG, JPEG or WebP that has no metadata yet. */
export async function addMetadata(file: Blob, size: Size, source?: SourceType, credits: Credits = {}): Promise<Blob> {
  const metadata = fitted(source, credits);
  if (file.type === "image/png") return inPng(file, metadata);
  const head = new Uint8Array(await file.slice(0, 32).arrayBuffer());
  const parts = file.type === "image/jpeg" ? inJpeg(file, head, metadata) : [inWebp(file, head, metadata, size)];
  return new Blob(parts, { type: file.type });
}

/** XMP goes in an application extension before the last byte, followed by a ramp that leads any reader to its end. */
export function markGif(gif: Bytes, source: SourceType): Blob {
  const start = Uint8Array.of(0x21, 0xff, 11, ...text("XMP DataXMP"));
  const ramp = Uint8Array.of(1, ...range(256).reverse(), 0);
  return new Blob([gif.subarray(0, -1), start, writeXmp(source), ramp, gif.subarray(-1)], { type: "image/gif" });
}

const MP4_XMP_UUID = [0xbe7acfcb, 0x97a942e8, 0x9c719994, 0x91e3afac];

/** XMP goes in a box of its own at the end, where it moves no sample's offset. */
export function markMp4(mp4: Blob, source: SourceType): Blob {
  const box = new Blob(["uuid", ...MP4_XMP_UUID.map((word) => integer(word, 4, "big")), writeXmp(source)]);
  return new Blob([mp4, integer(4 + box.size, 4, "big"), box], { type: mp4.type });
}
