// What a file declares, checked before any memory is spent on it.
import { attempt } from "es-toolkit";
import { imageDimensionsFromData } from "image-dimensions";
import { BMP } from "image-size/types/bmp";
import { JXLStream } from "image-size/types/jxl-stream";
import { TIFF } from "image-size/types/tiff";
import { type Bytes, nameAt, viewOf } from "./bytes";
import type { PhotoFormat } from "./formats";
import type { Size } from "./pixels";

export const LIMITS = {
  megabytes: 300,
  megapixels: 250,
  /** Saved work holds pixel positions, so a change to this misplaces the faces of photos that it affects. */
  fullSizeMegapixels: 120,
  longestSide: 32_000,
  shortestSide: 24,
};

export interface Header {
  format: PhotoFormat;
  /** Undefined if the header is damaged or cut short. */
  size?: Size;
}

/** The lengths of the BMP headers that have 32-bit sides. "BM" alone also starts text. */
const BMP_HEADER_LENGTHS = [40, 52, 56, 64, 108, 124];
/** Where a JPEG XL's codestream starts in each kind of box that holds it. */
const CODESTREAM_AT: Partial<Record<string, number>> = { jxlc: 8, jxlp: 12 };

/** image-size finds no codestream in a box that runs to the end of the file, as streaming encoders write it. */
function sizeOfJxlBoxes(file: Bytes): Size | undefined {
  const view = viewOf(file);
  for (let at = 0, length = 8; length >= 8; at += length) {
    length = view.getUint32(at);
    const start = CODESTREAM_AT[nameAt(file, at + 4)];
    if (start) return JXLStream.calculate(file.subarray(at + start));
  }
  return undefined;
}

/** Undefined for a format that Mien does not know. */
export function readHeader(file: Bytes): Header | undefined {
  const measured = (format: PhotoFormat, measure: (file: Bytes) => Size | undefined): Header => ({
    format,
    size: attempt(() => measure(file))[1] ?? undefined,
  });
  if (TIFF.validate(file)) return measured("tiff", TIFF.calculate);
  if (nameAt(file, 4) === "JXL ") return measured("jxl", sizeOfJxlBoxes);
  if (JXLStream.validate(file)) return measured("jxl", JXLStream.calculate);
  if (BMP.validate(file) && BMP_HEADER_LENGTHS.includes(file[14])) return measured("bmp", BMP.calculate);
  const [, found] = attempt(() => imageDimensionsFromData(file));
  return found ? { format: found.type, size: found } : undefined;
}

/** Throws a message for the user. */
export function checkSize({ width, height }: Size): void {
  const size = `This image is ${width} × ${height} pixels`;
  if (width * height > LIMITS.megapixels * 1e6)
    throw new Error(`${size}, which is too large. The limit is ${LIMITS.megapixels} megapixels.`);
  if (Math.max(width, height) > LIMITS.longestSide)
    throw new Error(`${size}, which is too long. The limit is ${LIMITS.longestSide} pixels a side.`);
  if (Math.min(width, height) < LIMITS.shortestSide) throw new Error(`${size}, which is too small to hold a face.`);
}

/** Whether a photo opens at half its width and height. */
export const isHalved = ({ width, height }: Size): boolean => width * height > LIMITS.fullSizeMegapixels * 1e6;
