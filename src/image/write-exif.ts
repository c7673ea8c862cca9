// Credits as Exif, for the tools that read no XMP.
import { type Bytes, concat, integer, text } from "./bytes";
import type { Credits } from "./credits";
import { ENTRY_BYTES, TAG } from "./exif";

interface Field {
  tag: number;
  type: number;
  count: number;
  value: Bytes;
}

const TYPE = { text: 2, short: 3, long: 4, fraction: 5, bytes: 7 };
const HEADER = text("MM\0*\0\0\0\x08");
const INCHES = 2;
const DENOMINATOR = 1000;

const [uint16, uint32] = [2, 4].map((length) => (value: number) => integer(value, length, "big"));

/** In UTF-8, which readers take in place of ASCII. */
function textField(tag: number, content?: string): Field[] {
  const value = text(`${content}\0`);
  return content ? [{ tag, type: TYPE.text, count: value.length, value }] : [];
}

function resolutionFields(resolution: number[]): Field[] {
  const [x, y] = resolution.map((value) => concat(uint32(Math.round(value * DENOMINATOR)), uint32(DENOMINATOR)));
  return [
    { tag: TAG.xResolution, type: TYPE.fraction, count: 1, value: x },
    { tag: TAG.yResolution, type: TYPE.fraction, count: 1, value: y },
    { tag: TAG.resolutionUnit, type: TYPE.short, count: 1, value: uint16(INCHES) },
  ];
}

/** Exif has no form for a date without its time, which is then in XMP alone. */
function dateFields(captured = ""): Field[] {
  const [, day, minute, second = ":00", zone] =
    /^(.{10})T(\d\d:\d\d)(:\d\d)?(?:\.\d+)?(.+)?$/.exec(captured.replace("Z", "+00:00")) ?? [];
  if (!day) return [];
  return [
    { tag: TAG.exifVersion, type: TYPE.bytes, count: 4, value: text("0232") },
    ...textField(TAG.captured, `${day.replaceAll("-", ":")} ${minute}${second}`),
    ...textField(TAG.capturedZone, zone),
  ];
}

/** The entries, then the values that are too long for them. `start` is its place in the data. */
function writeDirectory(fields: Field[], start: number): Bytes {
  let at = start + 2 + ENTRY_BYTES * fields.length + 4;
  const values: Bytes[] = [];
  const entries = fields.map(({ tag, type, count, value }) => {
    const head = concat(uint16(tag), uint16(type), uint32(count));
    if (value.length <= 4) return concat(head, value, new Uint8Array(4 - value.length));
    const [entry, padded] = [concat(head, uint32(at)), concat(value, new Uint8Array(value.length % 2))];
    values.push(padded);
    at += padded.length;
    return entry;
  });
  return concat(uint16(fields.length), ...entries, uint32(0), ...values);
}

/** Undefined if there is nothing to write. Fields are in the order of their tags, as the format requires. */
export function writeExif({ authors, copyright, caption, captured, resolution }: Credits): Bytes | undefined {
  const main = [
    ...textField(TAG.caption, caption),
    ...(resolution ? resolutionFields(resolution) : []),
    ...textField(TAG.artist, authors?.join("; ")),
    ...textField(TAG.copyright, copyright),
  ];
  const date = dateFields(captured);
  if (!date.length) return main.length ? concat(HEADER, writeDirectory(main, HEADER.length)) : undefined;
  const pointingAt = (at: number): Bytes =>
    writeDirectory([...main, { tag: TAG.exifDirectory, type: TYPE.long, count: 1, value: uint32(at) }], HEADER.length);
  const dateAt = HEADER.length + pointingAt(0).length;
  return concat(HEADER, pointingAt(dateAt), writeDirectory(date, dateAt));
}
