// What a file's structure says, where browsers ignore it or disagree.
import { type Bytes, nameAt, viewOf } from "./bytes";

/** The content of a PNG's first whole chunk of that name. */
function pngChunk(file: Bytes, name: string): Bytes | undefined {
  const view = viewOf(file);
  for (let at = 8; at + 12 <= file.length; at += 12 + view.getUint32(at)) {
    if (nameAt(file, at + 4) === name) return file.subarray(at + 8, at + 8 + view.getUint32(at));
  }
  return undefined;
}

const JPEG = { firstRestart: 0xd0, end: 0xd9, scan: 0xda, exif: 0xe1, profile: 0xe2 };

/** Steps over each segment's content, since a thumbnail in there has markers of its own. */
function* jpegSegments(file: Bytes): Iterable<[marker: number, content?: Bytes]> {
  for (let at = 2; at >= 0; at = file.indexOf(0xff, at)) {
    const marker = file[++at];
    if (marker === JPEG.end) return yield [marker];
    const hasLength = marker >= 0xc0 && marker < 0xff && (marker < JPEG.firstRestart || marker > JPEG.end);
    if (!hasLength || at + 2 >= file.length) continue;
    const start = at + 3;
    at += 1 + 256 * file[at + 1] + file[at + 2];
    yield [marker, file.subarray(start, at)];
  }
}

function jpegEnds(file: Bytes): boolean {
  for (const [marker] of jpegSegments(file)) if (marker === JPEG.end) return true;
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

/** Where Exif data holds the orientation: the byte with its value. */
function orientationIn(exif: Bytes): Bytes | undefined {
  const [ORIENTATION, ENTRY] = [0x112, 12];
  // Some writers keep the label that the data has in a JPEG.
  const tiff = nameAt(exif, 0) === "Exif" ? exif.subarray(6) : exif;
  if (tiff.length < 8) return undefined;
  const [view, little] = [viewOf(tiff), nameAt(tiff, 0).startsWith("II")];
  const first = view.getUint32(4, little) + 2;
  for (
    let at = first;
    at + ENTRY <= tiff.length && at < first + ENTRY * view.getUint16(first - 2, little);
    at += ENTRY
  ) {
    if (view.getUint16(at, little) === ORIENTATION) return tiff.subarray(at + (little ? 8 : 9));
  }
  return undefined;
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

export interface PrintFile {
  /** The ICC profile, in pieces. */
  profile: Bytes[];
  orientation: number;
}

/** Undefined unless the JPEG has a CMYK profile. Browsers ignore those. */
export function readPrintFile(jpeg: Bytes): PrintFile | undefined {
  const [PIECE_LABEL, COLOUR_SPACE, MOST_PIECES] = [14, 16, 255];
  const file: PrintFile = { profile: [], orientation: 1 };
  for (const [marker, content] of jpegSegments(jpeg)) {
    const label = content && nameAt(content, 0);
    if (content && marker === JPEG.exif && label === "Exif") file.orientation = orientationIn(content)?.[0] ?? 1;
    if (content && marker === JPEG.profile && label === "ICC_") file.profile.push(content.subarray(PIECE_LABEL));
    if (marker === JPEG.scan || file.profile.length === MOST_PIECES) break;
  }
  return file.profile.length && nameAt(file.profile[0], COLOUR_SPACE) === "CMYK" ? file : undefined;
}
