// Browsers turn inks into colours by a formula, which is far from what the file's own profile says.
import { JpegImage } from "pdfjs-dist/image_decoders/pdf.image_decoders.mjs";
import type { Bytes } from "./bytes";
import { createTransform } from "./little-cms";
import type { Pixels } from "./pixels";

/** In sRGB. Undefined if the profile does not fit the picture, which then shows as it does everywhere else. */
export async function decodeCmyk(file: Bytes, profile: Bytes): Promise<Pixels | undefined> {
  const toSrgb = await createTransform(profile, "CMYK");
  if (!toSrgb) return undefined;
  const jpeg = new JpegImage();
  jpeg.parse(file);
  if (jpeg.numComponents !== 4) return undefined;
  const { width, height } = jpeg;
  // Four inks take the room of one pixel, so each row is converted in place.
  const data = jpeg.getData({ width, height });
  for (let at = 0; at < data.length; at += 4 * width) {
    const rgb = toSrgb(data.subarray(at, at + 4 * width), width);
    for (let i = 0; i < 4 * width; i++) data[at + i] = i % 4 === 3 ? 255 : rgb[i - (i >> 2)];
  }
  return { width, height, data };
}
