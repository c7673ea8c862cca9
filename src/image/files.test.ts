import fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { readPixels } from "../../bench/pixels";
import { bytesOf } from "../../test/files";
import { noise } from "../../test/numbers";
import { integer, text } from "./bytes";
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
  const start = file.indexOf("EXIF");
  const damage = fc.array(fc.tuple(fc.integer({ min: start + 4, max: start + 48 }), fc.nat(255)));
  const property = fc.property(damage, (changes) => {
    const damaged = Buffer.from(file);
    for (const [at, value] of changes) damaged[at] = value;
    return Number.isInteger(takeOrientation(damaged));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
