// What a file's structure says, where browsers ignore it or disagree.
import { type Bytes, nameAt, viewOf } from "./bytes";
import { orientationIn } from "./exif";
import { MARKER, segmentsOf } from "./jpeg";

/** The content of a PNG's first whole chunk of that name. */
function pngChunk(file: Bytes, name: string): Bytes | undefined {
  const view = viewOf(file);
  for (let at = 8; at + 12 <= file.length; at += 12 + view.getUint32(at)) {
    if (nameAt(file, at + 4) === name) return file.subarray(at + 8, at + 8 + view.getUint32(at));
  }
  return undefined;
}

function jpegEnds(file: Bytes): boolean {
  for (const { marker } of segmentsOf(file)) if (marker === MARKER.end) return true;
  return false;
}

/** Chrome refuses such a file. Firefox and WebKit open it, with the rest blank. */
export function isCutShort(file: Bytes, type: string): boolean {
  if (type === "png") return !pngChunk(file, "IEND");
  if (type === "webp") return viewOf(file).getUint32(4, true) + 8 > file.length;
  return type === "jpeg" && !jpegEnds(file);
}

/**
 * ImageMagick and others label sRGB pixels with nothing but gamma 1/2.2. Taking that at its word, as browsers do,
 * darkens every shadow.
 */
export function hasNominalGamma(png: Bytes): boolean {
  const gamma = pngChunk(png, "gAMA");
  if (gamma?.length !== 4 || pngChunk(png, "iCCP") || pngChunk(png, "cICP")) return false;
  return Math.abs(viewOf(gamma).getUint32(0) - 1e5 / 2.2) < 50;
}

/**
 * A WebP's Exif orientation, which most browsers ignore. It is reset in `webp`, so that none applies it as well.
 */
export function takeOrientation(webp: Bytes): number {
  const view = viewOf(webp);
  for (let at = 12, length; at + 8 <= webp.length; at += 8 + length + (length % 2)) {
    length = view.getUint32(at + 4, true);
    const place = nameAt(webp, at) === "EXIF" && orientationIn(webp.subarray(at + 8, at + 8 + length));
    if (!place) continue;
    const [orientation] = place;
    place[0] = 1;
    return orientation;
  }
  return 1;
}

/** What an ICC profile is for: "RGB ", "GRAY" or "CMYK". */
export const colourSpaceOf = (profile: Bytes): string => nameAt(profile, 16);
