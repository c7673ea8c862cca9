// A JPEG's segments.
import { type Bytes, integer, nameAt, text } from "./bytes";

export const MARKER = {
  baseline: 0xc0,
  progressive: 0xc2,
  firstRestart: 0xd0,
  end: 0xd9,
  scan: 0xda,
  restartInterval: 0xdd,
  jfif: 0xe0,
  metadata: 0xe1,
  profile: 0xe2,
  comment: 0xfe,
};

/** The most that a segment holds. */
export const SEGMENT_BYTES = 65_533;

export interface Segment {
  marker: number;
  content: Bytes;
  /** Where the next segment or a scan's data begins. */
  end: number;
}

/** Steps over each segment's content, since a thumbnail in there has markers of its own. */
export function* segmentsOf(file: Bytes): Iterable<Segment> {
  for (let at = 2; at >= 0; at = file.indexOf(0xff, at)) {
    const marker = file[++at];
    if (marker === MARKER.end) return yield { marker, content: new Uint8Array(), end: at + 1 };
    const hasLength = marker >= 0xc0 && marker < 0xff && (marker < MARKER.firstRestart || marker > MARKER.end);
    if (!hasLength || at + 2 >= file.length) continue;
    const start = at + 3;
    at += 1 + 256 * file[at + 1] + file[at + 2];
    yield { marker, content: file.subarray(start, at), end: at };
  }
}

export const writeSegment = (marker: number, ...parts: Bytes[]): Blob => {
  const content = new Blob(parts);
  return new Blob([Uint8Array.of(0xff, marker), integer(content.size + 2, 2, "big"), content]);
};

const PROFILE_LABEL = text("ICC_PROFILE\0");
const MOST_PROFILE_PIECES = 255;

/** The Exif data, and the ICC profile in its pieces. */
export function readJpegHead(file: Bytes): { exif?: Bytes; profile: Bytes[] } {
  let exif: Bytes | undefined;
  const profile: Bytes[] = [];
  for (const { marker, content } of segmentsOf(file)) {
    const label = nameAt(content, 0);
    if (marker === MARKER.metadata && label === "Exif") exif ??= content;
    // Each piece has its number and the count after the label.
    if (marker === MARKER.profile && label === "ICC_") profile.push(content.subarray(PROFILE_LABEL.length + 2));
    if (marker === MARKER.scan || profile.length === MOST_PROFILE_PIECES) break;
  }
  return { exif, profile };
}

/** For a profile that fits one segment. */
export const addJpegProfile = (file: Bytes, profile: Bytes): Blob =>
  new Blob([
    file.subarray(0, 2),
    writeSegment(MARKER.profile, PROFILE_LABEL, Uint8Array.of(1, 1), profile),
    file.subarray(2),
  ]);

const COEFFICIENTS = 64;

interface ScanEnd {
  end: number;
  marker?: number;
}

/** Where a scan's data stops: at the first marker that is not a restart, or with the file. */
function endOfScan(file: Bytes, start: number): ScanEnd {
  for (let at = file.indexOf(0xff, start); at >= 0; at = file.indexOf(0xff, at + 1)) {
    const marker = file.at(at + 1);
    if (marker === 0 || marker === 0xff || (marker ?? 0) >> 3 === MARKER.firstRestart >> 3) continue;
    return { end: at, marker };
  }
  return { end: file.length };
}

/** The scan that completes the picture. Undefined if scans are missing. */
export function lastScanOf(file: Bytes): (ScanEnd & { hasRestarts: boolean }) | undefined {
  let [missing, progressive, hasRestarts] = [Infinity, false, false];
  for (const { marker, content, end } of segmentsOf(file)) {
    if (marker >= MARKER.baseline && marker <= MARKER.progressive) {
      [missing, progressive] = [COEFFICIENTS * content[5], marker === MARKER.progressive];
    } else if (marker === MARKER.restartInterval) {
      hasRestarts = content.some(Boolean);
    } else if (marker === MARKER.scan && end <= file.length) {
      const [first, last, bits] = progressive ? content.subarray(-3) : [0, COEFFICIENTS - 1, 0];
      // A progressive scan finishes its coefficients only if it holds their lowest bit.
      if (bits % 16 === 0) missing -= content[0] * (last - first + 1);
      if (missing <= 0) return { ...endOfScan(file, end), hasRestarts };
    }
  }
  return undefined;
}
