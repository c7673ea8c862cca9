import fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { readPixels } from "../../bench/pixels";
import { FACE, bytesOf, damaged, inAdobeRgbByExif, meanGap } from "../../test/files";
import { convertForBrowser } from "./convert";
import { saysAdobeRgb } from "./exif";
import { readHeader } from "./header";
import { MARKER, lastScanOf, readJpegHead, segmentsOf, writeSegment } from "./jpeg";

const convert = async (file) => bytesOf((await convertForBrowser(new Uint8Array(file), "jpeg")).file);
const opens = (file) => convert(file).then(Boolean, () => false);
const small = (options) => sharp(FACE).resize(32).jpeg(options).toBuffer();
const SEFT = Buffer.from("Image_UTC_Data1400000000000SEFHj\0\0\0\x01\0\0\0\x18\0\0\0SEFT", "latin1");

/** Three rows of 8 pixels, each a restart interval. With the standard tables, each is a JPEG's whole scan. */
async function withRestarts() {
  const rows = sharp(FACE).resize(32, 8).jpeg({ chromaSubsampling: "4:4:4", optimiseCoding: false });
  const row = await rows.toBuffer();
  const [frame, scan] = [MARKER.baseline, MARKER.scan].map((marker) =>
    [...segmentsOf(row)].find((segment) => segment.marker === marker),
  );
  frame.content.writeUInt16BE(24, 1);
  const data = row.subarray(scan.end, -2);
  const interval = await bytesOf(writeSegment(MARKER.restartInterval, Uint8Array.of(0, 4)));
  const marker = (code) => Buffer.of(0xff, code);
  const parts = [row.subarray(2, -2), marker(0xd0), data, marker(0xd1), data, marker(MARKER.end)];
  return Buffer.concat([row.subarray(0, 2), interval, ...parts]);
}

const KINDS = [
  ["baseline", () => small({})],
  ["progressive", () => small({ progressive: true })],
  ["restarting", withRestarts],
];

test.each(KINDS)("a %s JPEG opens with a trailer for its end marker, or with neither", async (_, make) => {
  const file = await make();
  const thumbnail = await small({});
  for (const trailer of [[], [Buffer.of(0xff)], [SEFT], [SEFT, thumbnail], [Buffer.alloc(8)]]) {
    const closed = await convert(Buffer.concat([file.subarray(0, -2), ...trailer]));
    expect(closed.subarray(-2)).toEqual(file.subarray(-2));
    // libjpeg warns of the trailer's bytes that stay before the marker, and browsers pass over them.
    expect(await sharp(closed, { failOn: "error" }).raw().toBuffer()).toEqual(await sharp(file).raw().toBuffer());
  }
});

test.each(KINDS)("a %s JPEG that lacks any of its data is refused, also if zeros fill the gap", async (_, make) => {
  const file = await make();
  const accepted = [];
  for (let length = 30; length < file.length - 2; length++) {
    const cut = file.subarray(0, length);
    if ((await opens(cut)) || (await opens(Buffer.concat([cut, Buffer.alloc(4000)])))) accepted.push(length);
  }
  expect(accepted).toEqual([]);
});

test("Adobe RGB that only Exif marks gets a profile with its colours", async () => {
  const file = await inAdobeRgbByExif();
  const [before, after, truth] = await Promise.all([file, await convert(file), FACE].map(readPixels));
  expect(meanGap(before, truth)).toBeGreaterThan(3);
  expect(meanGap(after, truth)).toBeLessThan(1);
  const converted = await inAdobeRgbByExif({ colourSpace: 1 });
  expect(await convert(converted)).toEqual(converted);
});

test("no damage makes the JPEG's parsers throw or point outside the file", async () => {
  const file = (await inAdobeRgbByExif()).subarray(0, 900);
  const property = fc.property(damaged(file), (bytes) => {
    readHeader(bytes);
    saysAdobeRgb(readJpegHead(bytes).exif ?? bytes);
    return (lastScanOf(bytes)?.end ?? 0) <= bytes.length;
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
