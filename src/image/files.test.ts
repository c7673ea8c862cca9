import { readFileSync } from "node:fs";
import fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { readPixels } from "../../bench/pixels";
import { bytesOf, damaged } from "../../test/files";
import { noise } from "../../test/numbers";
import { integer, text } from "./bytes";
import { readHeader } from "./header";
import { upright } from "./orientation";
import { addPngChunk, writePng } from "./png";
import { hasNominalGamma, isCutShort, takeOrientation } from "./structure";

const [width, height] = [40, 24];
const pixels = {
  width,
  height,
  data: Uint8ClampedArray.from(noise(4 * width * height, 1), (value) => 128 + 255 * value),
};
const source = () => sharp(pixels.data, { raw: { width, height, channels: 4 } });

test.each([0, 3])("a PNG written at level %i holds every pixel, faint ones too", async (level) => {
  expect(await readPixels(await bytesOf(writePng(pixels, level)))).toEqual(pixels);
});

test.each([
  ["png", {}],
  ["webp", {}],
  ["jpeg", {}],
  ["jpeg", { progressive: true }],
])("a %s, %j, is cut short at every length but its own, and may have a trailer", async (type, options) => {
  const file = await source().toFormat(type, options).toBuffer();
  for (let length = 30; length < file.length; length++) expect(isCutShort(file.subarray(0, length), type)).toBe(true);
  expect(isCutShort(file, type)).toBe(false);
  expect(isCutShort(Buffer.concat([file, Buffer.from([0xff, 0xda, 0xff, 0xff])]), type)).toBe(false);
});

test("the end of a JPEG's thumbnail is not the end of the JPEG", async () => {
  const jpeg = await source().jpeg().toBuffer();
  const segment = [Buffer.from([0xff, 0xe1]), integer(jpeg.length + 2, 2, "big"), jpeg];
  const file = Buffer.concat([jpeg.subarray(0, 2), ...segment, jpeg.subarray(2)]);
  expect([file, file.subarray(0, -50)].map((each) => isCutShort(each, "jpeg"))).toEqual([false, true]);
});

test("gamma is nominal only at 1/2.2 and with no profile, whatever a comment says", async () => {
  const gamma = (value) => ["gAMA", integer(value, 4, "big")];
  const nominal = async (...chunks) => hasNominalGamma(await bytesOf(chunks.reduce(addPngChunk, writePng(pixels, 0))));
  expect(await nominal(gamma(45455), ["tEXt", text("Comment\0iCCP and IDAT")])).toBe(true);
  expect(await nominal(gamma(45455), ["cICP", Uint8Array.of(12, 13, 0, 1)])).toBe(false);
  expect([await nominal(), await nominal(gamma(100_000))]).toEqual([false, false]);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])("a WebP of orientation %i is turned as libvips turns it", async (orientation) => {
  const file = await source().removeAlpha().withMetadata({ orientation }).webp({ lossless: true }).toBuffer();
  const expected = await readPixels(file);
  expect(takeOrientation(file)).toBe(orientation);
  expect(upright(await readPixels(file), orientation)).toEqual(expected);
});

test("a WebP with damaged Exif data still has an orientation", async () => {
  const file = await source().withMetadata({ orientation: 6 }).webp().toBuffer();
  const start = file.indexOf("EXIF") + 4;
  const property = fc.property(damaged(file.subarray(0, start + 45), start), (head) =>
    Number.isInteger(takeOrientation(Buffer.concat([head, file.subarray(head.length)]))),
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

// The first golden face, written by libjxl.
const jxl = readFileSync("test/photos/face.jxl");

test("a JPEG XL's size is read with or without its boxes, and from a box of no stated length", () => {
  const box = jxl.indexOf("jxlc");
  const streamed = Buffer.from(jxl).fill(0, box - 4, box);
  for (const file of [jxl, streamed, jxl.subarray(box + 4)])
    expect(readHeader(file)).toEqual({ format: "jxl", size: { width: 256, height: 256 } });
});

test("no damaged or cut header makes its reader throw", async () => {
  const files = [jxl, await source().tiff().toBuffer(), Buffer.from("BM".padEnd(14, "\0") + "(".padEnd(50, "\0"))];
  const heads = fc.oneof(...files.map((file) => damaged(file.subarray(0, 64), 2)));
  const property = fc.property(heads, fc.nat(64), (head, length) => {
    expect(() => readHeader(head.subarray(0, length))).not.toThrow();
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
