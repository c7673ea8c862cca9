// Turns a file that browsers refuse, or get wrong, into one that they all decode alike.
import { adobeRgbProfile } from "./adobe-rgb";
import { type Bytes, concat } from "./bytes";
import { orientationIn, saysAdobeRgb } from "./exif";
import { type PhotoFormat, UnsupportedError } from "./formats";
import { isHalved } from "./header";
import { MARKER, addJpegProfile, lastScanOf, readJpegHead } from "./jpeg";
import { type Decoded, addPngChunk, writePng } from "./png";
import { Pyramid } from "./pyramid";
import { colourSpaceOf, isCutShort, takeOrientation } from "./structure";

export interface Converted {
  file: Blob;
  /** What the browser will not apply. */
  orientation?: number;
}

/** As a PNG, so that the browser applies the colour profile. It is halved first, which saves three large copies. */
function asPng({ pixels, colours, orientation }: Decoded): Converted {
  const png = writePng(new Pyramid(pixels).level(isHalved(pixels) ? 1 : 0), 0);
  return { file: colours ? addPngChunk(png, colours) : png, orientation };
}

function notLoaded(cause: unknown): never {
  throw new UnsupportedError("The decoder for this file could not be loaded. Check the connection, and reload.", {
    cause,
  });
}

function checkWhole(file: Bytes, format: PhotoFormat): Bytes {
  if (isCutShort(file, format)) throw new Error("The file ends before the picture does.");
  return file;
}

async function convertJpeg(original: Bytes): Promise<Converted> {
  const last = lastScanOf(original);
  const closed =
    last && last.marker !== MARKER.end && (await import("./jpeg-repair").catch(notLoaded)).closeJpeg(original);
  const file = closed || checkWhole(original, "jpeg");
  const { exif, profile } = readJpegHead(file);
  if (!profile.length && exif && saysAdobeRgb(exif)) return { file: addJpegProfile(file, adobeRgbProfile()) };
  const inks = profile.length > 0 && colourSpaceOf(profile[0]) === "CMYK";
  const pixels = inks && (await (await import("./cmyk").catch(notLoaded)).decodeCmyk(file, concat(...profile)));
  return pixels ? asPng({ pixels, orientation: exif && orientationIn(exif)?.[0] }) : { file: new Blob([file]) };
}

/** Rejects if the file is damaged or cut short. */
export async function convertForBrowser(file: Bytes, format: PhotoFormat): Promise<Converted> {
  if (format === "jpeg") return convertJpeg(file);
  if (format === "heic") return asPng(await (await import("./heic").catch(notLoaded)).decodeHeic(file));
  if (format === "tiff") return asPng(await (await import("./tiff").catch(notLoaded)).decodeTiff(file));
  checkWhole(file, format);
  const orientation = format === "webp" ? takeOrientation(file) : undefined;
  return { file: new Blob([file]), orientation };
}
