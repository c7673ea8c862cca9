import { imageDimensionsFromData } from "image-dimensions";
import type { Photo } from "./pixels";
import { type Bytes, nameAt } from "./bytes";
import { hasTransparency, readBitmap } from "./canvas";
import { upright } from "./orientation";
import { hasNominalGamma, isCutShort, readPrintFile, takeOrientation } from "./structure";

const LIMITS = { megabytes: 300, megapixels: 120, longestSide: 32_000, shortestSide: 24 };

/** Checks what the file declares, before any memory is spent on it. */
function inspect(bytes: Bytes): { type: string } {
  const header = imageDimensionsFromData(bytes);
  if (!header) {
    const what = nameAt(bytes, 0) === "%PDF" ? "a PDF, not an image" : "not an image that Mien can read";
    throw new Error(`This file is ${what}. Choose a JPEG, PNG, WebP, AVIF or HEIC photo.`);
  }
  const { width, height } = header;
  const size = `This image is ${width} × ${height} pixels`;
  if (width * height > LIMITS.megapixels * 1e6)
    throw new Error(`${size}, which is too large. The limit is ${LIMITS.megapixels} megapixels.`);
  if (Math.max(width, height) > LIMITS.longestSide)
    throw new Error(`${size}, which is too long. The limit is ${LIMITS.longestSide} pixels a side.`);
  if (Math.min(width, height) < LIMITS.shortestSide) throw new Error(`${size}, which is too small to hold a face.`);
  return header;
}

async function decodeBitmap(
  bytes: Bytes,
  type: string,
  convert?: (bytes: Bytes) => Promise<Blob>,
): Promise<ImageBitmap> {
  const file = (await convert?.(bytes)) ?? new Blob([bytes], { type: `image/${type}` });
  const colorSpaceConversion = type === "png" && hasNominalGamma(bytes) ? "none" : "default";
  return createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion });
}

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

/** The photo upright, at full size, in sRGB unless it needs Display P3. Rejects with a message for the user. */
export async function decodePhoto(file: Blob): Promise<Photo> {
  if (!file.size) throw new Error("This file is empty, so it is not an image.");
  if (file.size > LIMITS.megabytes * 1e6)
    throw new Error(`This file is too large. The limit is ${LIMITS.megabytes} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { type } = inspect(bytes);
  const damaged = (cause?: unknown): never => {
    throw new Error(`This ${type.toUpperCase()} image is damaged or cut short, and cannot be read.`, { cause });
  };
  if (isCutShort(bytes, type)) damaged();

  const print = type === "jpeg" && readPrintFile(bytes);
  const printed = print && (await (await import("./cmyk")).decodeCmyk(bytes, print.profile).catch(damaged));
  if (printed) return upright(printed, print.orientation);

  const orientation = type === "webp" ? takeOrientation(bytes) : 1;
  const heic = type === "heic" ? await import("./heic") : undefined;
  const bitmap = await decodeBitmap(bytes, type, heic?.convertHeic).catch(damaged);
  try {
    const photo = readBitmap(bitmap, (await needsWideGamut(bitmap)) ? "display-p3" : "srgb");
    if (type !== "jpeg" && hasTransparency(photo)) await restoreFaintColours(bitmap, photo).catch(() => undefined);
    return upright(photo, orientation);
  } finally {
    bitmap.close();
  }
}
