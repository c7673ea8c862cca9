import { deflateSync } from "node:zlib";
import fc from "fast-check";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { readPixels } from "../../bench/pixels";
import { FACE, bytesOf, damaged, meanGap } from "../../test/files";
import { convertForBrowser } from "./convert";
import { checkSize, readHeader } from "./header";
import { upright } from "./orientation";

vi.mock("lcms-wasm/dist/lcms.wasm?url", () => ({ default: "node_modules/lcms-wasm/dist/lcms.wasm" }));

/** libvips stands in for the browser, which applies the PNG's profile. */
async function open(tiff) {
  const { file, orientation = 1 } = await convertForBrowser(new Uint8Array(tiff), "tiff");
  return upright(await readPixels(await bytesOf(file)), orientation);
}

const scan = () => sharp(FACE).removeAlpha().resize(90, 70);
const LZW = { compression: "lzw" };

test.each([
  ["uncompressed", () => scan().tiff({ compression: "none" }), 0],
  ["LZW", () => scan().tiff(LZW), 0],
  ["PackBits", () => scan().tiff({ compression: "packbits" }), 0],
  ["tiled BigTIFF", () => scan().tiff({ compression: "deflate", tile: true, tileWidth: 32, bigtiff: true }), 0],
  ["16-bit deflate", () => scan().toColourspace("rgb16").tiff({ compression: "deflate" }), 0.5],
  ["grey", () => scan().toColourspace("b-w").tiff(LZW), 0],
  ["16-bit grey", () => scan().toColourspace("grey16").tiff(LZW), 0.5],
  [
    "1-bit",
    () =>
      scan()
        .toColourspace("b-w")
        .tiff({ ...LZW, predictor: "none", bitdepth: 1, miniswhite: true }),
    0,
  ],
  ["transparent", () => scan().ensureAlpha(0.5).tiff(LZW), 0],
  ["RGB JPEG", () => scan().tiff({ quality: 95 }), 1],
  ["YCbCr JPEG", () => scan().tiff({ quality: 85 }), 2],
  ["Display P3", () => scan().withIccProfile("p3").tiff(LZW), 0],
  ["CMYK", () => scan().withIccProfile("cmyk").toColourspace("cmyk").tiff(LZW), 2],
  ["turned", () => scan().withMetadata({ orientation: 7 }).tiff(LZW), 0],
])("a %s TIFF opens as libvips opens it", async (_, make, tolerance) => {
  const file = await make().toBuffer();
  expect(readHeader(file)).toMatchObject({ format: "tiff", size: { width: 90, height: 70 } });
  expect(meanGap(await open(file), await readPixels(file))).toBeLessThanOrEqual(tolerance);
});

/** A big-endian TIFF of 32 × 32 16-bit greys in one deflated strip, with its directory first. */
function bigEndian(fields = {}, samples = new Uint16Array(1024)) {
  const strip = deflateSync(Buffer.from(samples.buffer).swap16());
  const START = 200;
  const tags = Object.entries({ 256: 32, 257: 32, 258: 16, 259: 8, 262: 1, 273: START, 279: strip.length, ...fields });
  const head = Buffer.alloc(START);
  head.write("MM\0*\0\0\0\x08");
  head.writeUInt16BE(tags.length, 8);
  for (const [i, [tag, value]] of tags.entries())
    [Number(tag), 3, 0, 1, value].forEach((word, j) => head.writeUInt16BE(word, 10 + 12 * i + 2 * j));
  return Buffer.concat([head, strip]);
}

test("a big-endian 16-bit TIFF with a predictor has its greys", async () => {
  const file = bigEndian({ 317: 2 }, new Uint16Array(1024).fill(2000));
  const { data } = await open(file);
  expect([data[0], data[4 * 31]]).toEqual([Math.round(2000 / 257), Math.round(64_000 / 257)]);
});

test.each([
  ["a raw file's preview", bigEndian({ 254: 1 }), "raw file"],
  ["a fax", bigEndian({ 259: 4 }), "compression"],
  ["floating point", bigEndian({ 339: 3 }), "samples"],
  ["a cut file", bigEndian().subarray(0, -2), "ends before"],
])("refuses %s", (_, file, message) => expect(open(file)).rejects.toThrow(message));

test("a TIFF's declared size is enough to refuse it", () => {
  expect(() => checkSize(readHeader(bigEndian({ 256: 20_000, 257: 20_000 })).size)).toThrow("250 megapixels");
});

test("a damaged TIFF is refused, or opens whole", async () => {
  const property = fc.asyncProperty(damaged(bigEndian().subarray(0, 100), 8), async (head) => {
    const photo = await open(Buffer.concat([head, bigEndian().subarray(100)])).catch(() => undefined);
    return !photo || photo.data.length === 4 * photo.width * photo.height;
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
