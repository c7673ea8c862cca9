// Files with the traits of cameras' and scanners', built on a drawn face.
import fc from "fast-check";
import sharp from "sharp";

export const FACE = "test/golden/face0.png";

export const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

export function meanGap(a, b) {
  if (a.width !== b.width || a.height !== b.height) return Infinity;
  return a.data.reduce((total, value, i) => total + Math.abs(value - b.data[i]), 0) / (3 * a.width * a.height);
}

/** Copies of a file with a few bytes changed, from `min` on. */
export const damaged = (file, min = 0) =>
  fc.array(fc.tuple(fc.integer({ min, max: file.length - 1 }), fc.nat(255))).map((changes) => {
    const copy = new Uint8Array(file);
    for (const [at, value] of changes) copy[at] = value;
    return copy;
  });

export function withSegment(jpeg, marker, content) {
  const head = Buffer.of(0xff, marker, (content.length + 2) >> 8, (content.length + 2) & 255);
  return Buffer.concat([jpeg.subarray(0, 2), head, content, jpeg.subarray(2)]);
}

/** As a camera writes it: no profile, and "R03" in Exif. */
export async function inAdobeRgbByExif({ colourSpace = 0xffff } = {}) {
  const { data, info } = await sharp(FACE).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const linear = (level) => (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4);
  for (let at = 0; at < data.length; at += 3) {
    const [r, g, b] = [...data.subarray(at, at + 3)].map(linear);
    const adobe = [0.71513 * r + 0.28487 * g, g, 0.04116 * g + 0.95884 * b];
    data.set(
      adobe.map((value) => Math.round(255 * value ** (256 / 563))),
      at,
    );
  }
  const jpeg = await sharp(data, { raw: info }).jpeg({ quality: 100, chromaSubsampling: "4:4:4" }).toBuffer();
  const directories = [
    "0001 8769 0004 00000001 0000001a 00000000",
    `0002 a001 0003 00000001 ${colourSpace.toString(16).padStart(4, "0")}0000 a005 0004 00000001 00000038 00000000`,
    "0001 0001 0002 00000004 52303300 00000000",
  ];
  const exif = Buffer.from(directories.join("").replaceAll(" ", ""), "hex");
  return withSegment(jpeg, 0xe1, Buffer.concat([Buffer.from("Exif\0\0MM\0*\0\0\0\x08"), exif]));
}

/** Credits, and what must not leave with them. */
export const withCredits = (image) =>
  image.withDensity(600).withExif({
    IFD0: { Artist: "Ann Lee", Copyright: "(c) Ann Lee", ImageDescription: "A caption", Make: "SecretCamera" },
    IFD2: { DateTimeOriginal: "2015:01:20 10:00:00", BodySerialNumber: "Secret1234" },
    IFD3: { GPSLatitudeRef: "N", GPSLatitude: "51/1 30/1 0/1" },
  });
