// What a file declares, checked before any memory is spent on it.
import { imageDimensionsFromData } from "image-dimensions";
import { BMP } from "image-size/types/bmp";
import { JXL } from "image-size/types/jxl";
import { JXLStream } from "image-size/types/jxl-stream";
import { TIFF } from "image-size/types/tiff";
import { type Bytes, viewOf } from "./bytes";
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

export interface Header extends Size {
  format: PhotoFormat;
}

/** The lengths of the BMP headers that have 32-bit sides. "BM" alone also starts text. */
const BMP_HEADER_LENGTHS = [40, 52, 56, 64, 108, 124];

function parse(file: Bytes): Header | undefined {
  if (TIFF.validate(file)) return { ...TIFF.calculate(file), format: "tiff" };
  if (JXL.validate(file)) return { ...JXL.calculate(file), format: "jxl" };
  if (JXLStream.validate(file)) return { ...JXLStream.calculate(file), format: "jxl" };
  if (BMP.validate(file) && BMP_HEADER_LENGTHS.includes(viewOf(file).getUint32(14, true)))
    return { ...BMP.calculate(file), format: "bmp" };
  const found = imageDimensionsFromData(file);
  return found && { ...found, format: found.type };
}

/** Undefined for another format, or a header that is damaged. */
export function readHeader(file: Bytes): Header | undefined {
  try {
    return parse(file);
  } catch {
    return undefined;
  }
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
