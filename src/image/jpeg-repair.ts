// Some cameras write every pixel but no end marker. Browsers cannot tell such a JPEG from one that is cut short.
import { JpegImage } from "pdfjs-dist/image_decoders/pdf.image_decoders.mjs";
import { type Bytes, concat } from "./bytes";
import { MARKER, lastScanOf } from "./jpeg";

/** A longer run of zeros at the end is the unwritten part of a download, and would decode as pixels. */
const MOST_FINAL_ZEROS = 16;

const END = Uint8Array.of(0xff, MARKER.end);
/** PDF.js forgives an early end marker, but throws at a comment if it still needs data. */
const COMMENT = Uint8Array.of(0xff, MARKER.comment, 0, 2);
/** Makes it go on to the next interval, if there is one. */
const RESTART = Uint8Array.of(0xff, MARKER.firstRestart);

/** The file with an end marker after its last scan, and no trailer. Undefined if pixels are missing. */
export function closeJpeg(file: Bytes): Bytes | undefined {
  const whole = file.subarray(0, lastScanOf(file)?.end);
  const written = whole.findLastIndex(Boolean) + 1;
  const body = whole.length - written > MOST_FINAL_ZEROS ? whole.subarray(0, written) : whole;
  const scan = lastScanOf(body);
  if (!scan) return undefined;
  try {
    new JpegImage().parse(concat(body, ...(scan.hasRestarts ? [RESTART] : []), COMMENT, END));
  } catch {
    return undefined;
  }
  return concat(body, END);
}
