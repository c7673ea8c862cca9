import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { DOMParser } from "@xmldom/xmldom";
import { load } from "exifreader";
import fc from "fast-check";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { readPixels } from "../../bench/pixels";
import { FACE, bytesOf, damaged, withCredits, withSegment } from "../../test/files";
import { encodeAnimation } from "./animation";
import { integer } from "./bytes";
import { addMetadata, markMp4 } from "./embed";
import { writeXmp } from "./provenance";
import { readCredits } from "./read-credits";

vi.mock("brotli-dec-wasm/web/bg.wasm?url", () => ({
  default: readFileSync("node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm"),
}));

const SOURCE = "compositeWithTrainedAlgorithmicMedia";
const size = { width: 40, height: 24 };
const image = () => sharp(FACE).resize(size.width, size.height);
const read = async (file) => readCredits(new Blob([await file]));
const FROM_EXIF = {
  authors: ["Ann Lee"],
  copyright: "(c) Ann Lee",
  caption: "A caption",
  captured: "2015-01-20T10:00:00",
  resolution: [600, 600],
};
const CREDITS = {
  authors: ["Zoë Ö", "李 & <Sons>"],
  copyright: '© 2015 "Zoë" </rdf:li>',
  caption: "Two lines\nof text 🙂 &amp; ]]>",
  captured: "2015-01-20T10:00:00+01:00",
  resolution: [600, 300],
};

/** A canvas's PNG has no resolution, but libvips writes one. */
async function bare(format) {
  const file = await image().toFormat(format).toBuffer();
  const at = format === "png" ? file.indexOf("pHYs") - 4 : -1;
  return new Blob(at < 0 ? [file] : [file.subarray(0, at), file.subarray(at + 21)], { type: `image/${format}` });
}
const exported = async (format, credits) => bytesOf(await addMetadata(await bare(format), size, SOURCE, credits));

test.each(["jpeg", "png", "webp", "avif"])("credits are read from a %s's Exif", async (format) => {
  expect(await read(withCredits(image()).toFormat(format).toBuffer())).toEqual(FROM_EXIF);
});

test.each(["jpeg", "png", "webp", "avif", "tiff"])("credits are read from a %s's XMP", async (format) => {
  const file = image().withXmp(writeXmp(undefined, CREDITS)).toFormat(format).toBuffer();
  expect({ ...(await read(file)), resolution: CREDITS.resolution }).toEqual(CREDITS);
});

test("credits are read from a JPEG XL's compressed XMP", async () => {
  const box = Buffer.concat([Buffer.from("brobxml "), brotliCompressSync(writeXmp(undefined, CREDITS))]);
  const file = Buffer.concat([readFileSync("test/photos/face.jxl"), integer(4 + box.length, 4, "big"), box]);
  expect(await read(file)).toEqual({ ...CREDITS, resolution: undefined });
});

test("credits are read from IPTC, in Windows' encoding too", async () => {
  const fields = { 55: "20150120", 60: "100000+0100", 80: "Zoë", 116: "© Zoë", 120: "A caption", 90: "Secret City" };
  const records = Buffer.concat(
    Object.entries(fields).flatMap(([id, value]) => [
      Buffer.of(0x1c, 2, id, 0, value.length),
      Buffer.from(value, "latin1"),
    ]),
  );
  const head = Buffer.from(`Photoshop 3.0\x008BIM\x04\x04\0\0\0\0\0${String.fromCharCode(records.length)}`, "latin1");
  const file = withSegment(await image().jpeg().toBuffer(), 0xed, Buffer.concat([head, records]));
  expect(await read(file)).toEqual({
    authors: ["Zoë"],
    copyright: "© Zoë",
    caption: "A caption",
    captured: CREDITS.captured,
  });
});

test("a camera's name is no caption, and its unset clock no date", async () => {
  const IFD0 = { Make: "OLYMPUS CORPORATION", ImageDescription: "OLYMPUS DIGITAL CAMERA   ", Artist: "   " };
  const file = image().withExif({ IFD0, IFD2: { DateTimeOriginal: "0000:00:00 00:00:00" } });
  const { caption, captured, authors } = await read(file.jpeg().toBuffer());
  expect([caption, captured, authors]).toEqual([undefined, undefined, undefined]);
});

test.each(["jpeg", "png", "webp"])("a %s holds credits in XMP and Exif, and its pixels stay", async (format) => {
  const file = await exported(format, CREDITS);
  expect(await read(file)).toEqual(CREDITS);
  expect(await readPixels(file)).toEqual(await readPixels(await bytesOf(await bare(format))));
  const { exif, xmp, density } = await sharp(file).metadata();
  expect([String(exif), String(xmp)]).toEqual([expect.stringContaining("Zoë Ö; 李"), expect.stringContaining(SOURCE)]);
  if (format !== "webp") expect(density).toBe(600);
  const tags = load(file, { expanded: true, domParser: new DOMParser() });
  expect(Object.keys(tags.exif).sort().join()).toBe(
    "Artist,Copyright,DateTimeOriginal,Exif IFD Pointer,ExifVersion,ImageDescription,OffsetTimeOriginal," +
      "ResolutionUnit,XResolution,YResolution",
  );
  expect((await sharp(await exported(format)).metadata()).exif).toBeUndefined();
});

test("any text survives an export, and one too long for a JPEG is shortened", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."<>&\"'a;é🙂]-"), minLength: 1 });
  const property = fc.asyncProperty(text, text, async (caption, author) => {
    expect(await read(exported("jpeg", { caption, authors: [author] }))).toMatchObject({ caption, authors: [author] });
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
  const long = await read(exported("jpeg", { ...CREDITS, caption: "&🙂".repeat(50_000) }));
  expect(long).toEqual({ ...CREDITS, caption: expect.stringMatching(/^(&🙂){3000,}&?$/u) });
});

test("damaged metadata never stops an export, or breaks its XML", async () => {
  const file = await exported("jpeg", CREDITS);
  const strict = new DOMParser({ onError: (level, message) => level === "warning" || expect.fail(message) });
  const property = fc.asyncProperty(damaged(file.subarray(0, 1500)), async (bytes) => {
    const packet = writeXmp(SOURCE, await read(bytes));
    expect(strict.parseFromString(packet, "text/xml").documentElement.tagName).toBe("x:xmpmeta");
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a GIF carries the mark and keeps its frames", async () => {
  const frame = await readPixels(await image().png().toBuffer());
  const gif = await bytesOf(await encodeAnimation("gif", [frame, frame], size.width, size.height, SOURCE));
  expect(String(gif)).toContain(`XMP DataXMP${writeXmp(SOURCE)}`);
  expect((await sharp(gif, { animated: true }).raw().toBuffer({ resolveWithObject: true })).info.pages).toBe(2);
});

test("an MP4's mark is one whole box after the others", async () => {
  const box = (await bytesOf(markMp4(new Blob(["\0\0\0\x08free"]), SOURCE))).subarray(8);
  expect([box.readUInt32BE(0), box.toString("hex", 8, 24), box.toString("utf8", 24)]).toEqual([
    box.length,
    "be7acfcb97a942e89c71999491e3afac",
    writeXmp(SOURCE),
  ]);
});
