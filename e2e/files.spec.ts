import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import ExifReader from "exifreader";
import sharp from "sharp";
import { FACE, inAdobeRgbByExif, withCredits } from "../test/files";
import { difference, expect, fixture, pixelsOf, test } from "./support/editor";

test("bad files are named for what they are, and the work stays", async ({ editor }) => {
  await editor.set({ "pose.yaw": 0.2 });
  const png = readFileSync(fixture("portrait.png"));
  const declaring = (width, height) => {
    const file = Buffer.from(png);
    file.writeUInt32BE(width, 16);
    file.writeUInt32BE(height, 20);
    file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
    return file;
  };
  const cases = [
    [Buffer.alloc(0), /empty/],
    [Buffer.from("Dear all,"), /not an image/],
    [Buffer.from("%PDF-1.7\n"), /a PDF/],
    [png.subarray(0, png.length / 2), /cut short/],
    [(await sharp(png).jpeg().toBuffer()).subarray(0, 20_000), /cut short/],
    [await sharp(png).resize(1, 1).toBuffer(), /too small/],
    [declaring(40_000, 25_000), /250 megapixels/],
    [declaring(60_000, 100), /too long/],
    [await sharp(fixture("empty.png")).resize(30_000, 40, { fit: "fill" }).toBuffer(), /No face/],
  ];
  for (const [file, message] of cases) {
    await expect(editor.openPhoto(file, "photo.jpg")).rejects.toThrow(message);
    await expect(editor.alert).toContainText(message);
  }
  expect((await editor.get())["pose.yaw"]).toBe(0.2);
});

test("files open upright and in their colours, and leave without their camera data", async ({ editor }) => {
  const source = () => sharp(fixture("portrait.png")).extract({ left: 150, top: 60, width: 600, height: 540 });
  const original = await pixelsOf(await source().toBuffer());
  const gps = { IFD0: { Make: "SecretCamera" }, IFD3: { GPSLatitudeRef: "N", GPSLatitude: "51/1 30/1 0/1" } };
  const files = {
    "16-bit PNG": [source().toColourspace("rgb16").png(), 0.01],
    WebP: [source().webp({ lossless: true }), 0.01],
    AVIF: [source().avif({ quality: 95, effort: 0 }), 2],
    "Display P3": [source().withIccProfile("p3").png(), 1],
    "turned WebP": [
      sharp(await source().rotate(-90).toBuffer())
        .withMetadata({ orientation: 6 })
        .webp({ lossless: true }),
      0.01,
    ],
    "EXIF rotation": [
      sharp(await source().rotate(-90).toBuffer())
        .withExif(gps)
        .withMetadata({ orientation: 6 })
        .jpeg({ quality: 98, chromaSubsampling: "4:4:4" }),
      2,
    ],
  };
  for (const [kind, [file, tolerance]] of Object.entries(files)) {
    await editor.openPhoto(await file.toBuffer(), "misnamed.gif");
    expect(difference(await editor.exportPixels(), original).mean, kind).toBeLessThan(tolerance);
  }
  // Inks cannot hold every colour, so the reference is what a colour-managed library makes of the same file.
  const print = await sharp(await source().rotate(-90).toBuffer())
    .withMetadata({ orientation: 6 })
    .withIccProfile("cmyk")
    .toColourspace("cmyk")
    .jpeg({ quality: 95 })
    .toBuffer();
  await editor.openPhoto(print);
  expect(
    difference(await editor.exportPixels(), await pixelsOf(await sharp(print).autoOrient().png().toBuffer())).mean,
  ).toBeLessThan(2);
  await editor.openPhoto(await files["EXIF rotation"][0].toBuffer());
  for (const format of ["png", "jpeg", "webp"]) {
    const file = await editor.exportFile(`image/${format}`);
    const metadata = await sharp(file).metadata();
    expect([metadata.format, file.includes("SecretCamera")]).toEqual([format, false]);
    expect(ExifReader.load(file, { expanded: true }).gps).toBeUndefined();
    expect(String(metadata.xmp)).toContain("digitalsourcetype/compositeWithTrainedAlgorithmicMedia");
  }
  await editor.openPhoto(await withCredits(source()).jpeg().toBuffer());
  expect(String((await sharp(await editor.exportFile("image/jpeg")).metadata()).exif)).toContain("Ann Lee");
  await editor.button("Export").click();
  await editor.page.getByLabel("No metadata").check();
  const [saved] = await Promise.all([editor.page.waitForEvent("download"), editor.page.getByText("Save JPEG").click()]);
  expect((await sharp(await saved.path()).metadata()).exif).toBeUndefined();
  expect(readFileSync(await saved.path()).includes("Ann Lee")).toBe(false);
  await expect(editor.exportFile("image/tiff")).rejects.toThrow(/cannot export/);
});

// Both are the first golden face, converted to their colour space and written by libheif.
test("a HEIC has the colours of its profile or its code points", async ({ editor }) => {
  for (const name of ["p3-profile", "bt2020-code-points"]) {
    await editor.openPhoto(`test/photos/${name}.heic`);
    const { mean } = difference(await editor.exportPixels(), await pixelsOf("test/golden/face0.png"));
    expect(mean, name).toBeLessThan(1.5);
  }
});

test("transparency and colours past sRGB survive", async ({ editor, page, context }) => {
  await editor.openPhoto(fixture("cutout.png"));
  expect(difference(await editor.exportPixels(), await pixelsOf(fixture("cutout.png"))).max).toBe(0);
  await editor.set({ "pose.roll": 0.15 });
  expect((await pixelsOf(await editor.exportFile("image/webp"))).data[3]).toBe(0);
  expect([...(await pixelsOf(await editor.exportFile("image/jpeg"))).data.subarray(0, 3)]).toEqual([255, 255, 255]);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await editor.button("Export").click();
  await editor.button("Copy to the clipboard").click();
  await expect(page.getByText("is on the clipboard")).toBeVisible();
  expect(await page.evaluate(async () => (await navigator.clipboard.read())[0].types)).toEqual(["image/png"]);

  const red = await page.evaluate(
    async (text) => {
      const [space, size] = [{ colorSpace: "display-p3" }, [880, 600]];
      const context = new OffscreenCanvas(...size).getContext("2d", space);
      context.fillStyle = "color(display-p3 1 0 0)";
      context.fillRect(0, 0, ...size);
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.fromBase64(text)])), 0, 0);
      await window.mien.openPhoto(await context.canvas.convertToBlob());
      context.clearRect(0, 0, ...size);
      context.drawImage(await createImageBitmap(await window.mien.exportImage()), 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data];
    },
    readFileSync(fixture("cutout.png"), "base64"),
  );
  expect(red).toEqual([255, 0, 0, 255]);
});

/** 24 bits, bottom row first. */
async function bmpOf(image) {
  const { data, info } = await image.removeAlpha().flip().raw().toBuffer({ resolveWithObject: true });
  const head = Buffer.alloc(54);
  head.write("BM");
  [54 + data.length, 0, 54, 40, info.width, info.height, 1 + (24 << 16)].forEach((n, i) =>
    head.writeInt32LE(n, 2 + 4 * i),
  );
  return Buffer.concat([head, data.map((_, at) => data[at + 2 - 2 * (at % 3)])]);
}

test("files of cameras, scanners and other programs open in their colours", async ({ editor }) => {
  const jpeg = await sharp(FACE).jpeg({ quality: 100, chromaSubsampling: "4:4:4", progressive: true }).toBuffer();
  const turned = sharp(await sharp(FACE).rotate(-90).toBuffer()).withMetadata({ orientation: 6 });
  const [bmp, jxl] = [await bmpOf(sharp(FACE)), readFileSync("test/photos/face.jxl")];
  const files = {
    "no end marker": Buffer.concat([jpeg.subarray(0, -2), Buffer.from("Image_UTC_Data1400000000000SEFH SEFT")]),
    "Adobe RGB": await inAdobeRgbByExif(),
    TIFF: await turned.withIccProfile("p3").tiff({ compression: "lzw" }).toBuffer(),
    BMP: bmp,
  };
  const original = await pixelsOf(FACE);
  for (const [kind, file] of Object.entries(files)) {
    await editor.openPhoto(file);
    expect(difference(await editor.exportPixels(), original).mean, kind).toBeLessThan(1);
  }
  await expect(editor.openPhoto(bmp.subarray(0, -3000))).rejects.toThrow(/BMP image is damaged or cut short/);
  await expect(editor.openPhoto(jxl.subarray(0, -300))).rejects.toThrow(/JPEG XL image is damaged or cut short/);

  const decodes = (text) => createImageBitmap(new Blob([Uint8Array.fromBase64(text)])).then(Boolean, () => false);
  if (await editor.page.evaluate(decodes, jxl.toString("base64")))
    expect(await editor.openPhoto(jxl)).toEqual({ faces: 1 });
  else await expect(editor.openPhoto(jxl)).rejects.toThrow(/this browser cannot read that format/);
});

test("a photo past 120 megapixels opens upright at half its size", async ({ editor }) => {
  const face = await sharp(FACE).rotate(-90).resize(2400).toBuffer();
  const file = await sharp({ create: { width: 12_800, height: 9_601, channels: 3, background: "#789" } })
    .composite([{ input: face, left: 3000, top: 3000 }])
    .withMetadata({ orientation: 6 })
    .jpeg({ optimiseCoding: false })
    .toBuffer();
  expect(await editor.openPhoto(file)).toEqual({ faces: 1 });
  expect(await sharp(await editor.exportFile("image/jpeg")).metadata()).toMatchObject({ width: 4801, height: 6400 });
});
