import sharp from "sharp";
import type { Pixels } from "../src/image/pixels";

export async function readPixels(file: string | Buffer): Promise<Pixels> {
  const { data, info } = await sharp(file)
    .autoOrient()
    .toColourspace("srgb")
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: new Uint8ClampedArray(data) };
}
