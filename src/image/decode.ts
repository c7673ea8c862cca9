import { type Bytes, nameAt } from "./bytes";
import { hasTransparency, readBitmap } from "./canvas";
import { convertForBrowser } from "./convert";
import { PHOTO_FORMATS, type PhotoFormat, UnsupportedError } from "./formats";
import { LIMITS, checkSize, isHalved, readHeader } from "./header";
import { upright } from "./orientation";
import type { Photo, Size } from "./pixels";
import { hasNominalGamma } from "./structure";

function describeFailure(bytes: Bytes, format?: PhotoFormat): string {
  if (!format) {
    const what = nameAt(bytes, 0) === "%PDF" ? "a PDF, not an image" : "not an image that Mien can read";
    return `This file is ${what}. Choose a JPEG, PNG, WebP, AVIF, HEIC or TIFF photo.`;
  }
  const fault = `This ${PHOTO_FORMATS[format].name} image is damaged or cut short`;
  return format === "jxl" ? `${fault}, or this browser cannot read that format.` : `${fault}, and cannot be read.`;
}

/** A file of no known format is left to the browser, which may know more. */
async function decodeBitmap(bytes: Bytes, format?: PhotoFormat): Promise<{ bitmap: ImageBitmap; orientation: number }> {
  try {
    const { file, orientation = 1 } = format ? await convertForBrowser(bytes, format) : { file: new Blob([bytes]) };
    const colorSpaceConversion = format === "png" && hasNominalGamma(bytes) ? "none" : "default";
    return { bitmap: await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion }), orientation };
  } catch (cause) {
    throw cause instanceof UnsupportedError ? cause : new Error(describeFailure(bytes, format), { cause });
  }
}

/** From the size that the file declares, since a browser short of memory may give a smaller bitmap. */
function halfSize(declared: Size, bitmap: Size): Size {
  const [width, height] = [declared.width, declared.height].map((side) => Math.ceil(side / 2));
  const turned = declared.width > declared.height !== bitmap.width > bitmap.height;
  return turned ? { width: height, height: width } : { width, height };
}

const halvedNotice = (declared: Size, { width, height }: Size): string =>
  `This photo has ${Math.round((declared.width * declared.height) / 1e6)} megapixels, and Mien edits up to ` +
  `${LIMITS.fullSizeMegapixels}. It was scaled down to ${width} × ${height} pixels, and is exported at that size.`;

/** Whether sRGB would lose colours of this picture, judged on a sample of its pixels. */
async function needsWideGamut(bitmap: ImageBitmap): Promise<boolean> {
  const sample = { width: 128, height: 128 };
  const clipped = readBitmap(bitmap, "srgb", sample);
  const [wide, narrow] = [bitmap, await createImageBitmap(new ImageData(clipped.data, sample.width))].map(
    (source) => readBitmap(source, "display-p3", sample).data,
  );
  const lost = wide.filter((value, i) => Math.abs(value - narrow[i]) > 8 && wide[i | 3] === 255).length;
  return lost > 0.002 * sample.width * sample.height;
}

/**
 * A canvas multiplies colours by opacity, which rounds away those of faint pixels. A video frame keeps them, in some
 * browsers, so each of its pixels is taken if it agrees with the canvas's to within that rounding.
 */
async function restoreFaintColours(bitmap: ImageBitmap, { data }: Photo): Promise<void> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  const exact = new Uint8Array(data.length);
  const order = frame.format?.startsWith("BGR") ? [2, 1, 0] : [0, 1, 2];
  await frame.copyTo(exact).finally(() => frame.close());
  for (let at = 0; at < data.length; at += 4) {
    const opacity = data[at + 3];
    if (opacity === 255 || order.some((from, c) => Math.abs(exact[at + from] - data[at + c]) * opacity > 255)) continue;
    for (let c = 0; c < 3; c++) data[at + c] = exact[at + order[c]];
  }
}

/** The photo upright, in sRGB unless it needs Display P3. Rejects with a message for the user. */
export async function decodePhoto(file: Blob): Promise<Photo> {
  if (!file.size) throw new Error("This file is empty, so it is not an image.");
  if (file.size > LIMITS.megabytes * 1e6)
    throw new Error(`This file is too large. The limit is ${LIMITS.megabytes} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const header = readHeader(bytes);
  if (header?.size) checkSize(header.size);
  else if (header) throw new Error(describeFailure(bytes, header.format));
  const { bitmap, orientation } = await decodeBitmap(bytes, header?.format);
  try {
    const declared = header?.size ?? bitmap;
    checkSize(declared);
    const colorSpace = (await needsWideGamut(bitmap)) ? "display-p3" : "srgb";
    if (isHalved(declared)) {
      const half = upright(readBitmap(bitmap, colorSpace, halfSize(declared, bitmap), true), orientation);
      return { ...half, notice: halvedNotice(declared, half) };
    }
    const photo = readBitmap(bitmap, colorSpace);
    if (header?.format !== "jpeg" && hasTransparency(photo))
      await restoreFaintColours(bitmap, photo).catch(() => undefined);
    return upright(photo, orientation);
  } finally {
    bitmap.close();
  }
}
