// The few Exif fields that decoding needs. Every JPEG is asked for them, so this does not load ExifReader.
import { type Bytes, nameAt, viewOf } from "./bytes";

export const TAG = {
  interoperabilityIndex: 0x1,
  caption: 0x10e,
  orientation: 0x112,
  xResolution: 0x11a,
  yResolution: 0x11b,
  resolutionUnit: 0x128,
  artist: 0x13b,
  copyright: 0x8298,
  exifDirectory: 0x8769,
  exifVersion: 0x9000,
  captured: 0x9003,
  capturedZone: 0x9011,
  colourSpace: 0xa001,
  interoperabilityDirectory: 0xa005,
};
export const ENTRY_BYTES = 12;

/** The four bytes that hold a field's value. `path` is the tags of the directories that lead to it, then its own. */
function findField(exif: Bytes, path: number[]): { value: Bytes; little: boolean } | undefined {
  // Some writers keep the label that the data has in a JPEG.
  const tiff = nameAt(exif, 0) === "Exif" ? exif.subarray(6) : exif;
  if (tiff.length < 8) return undefined;
  const [view, little] = [viewOf(tiff), nameAt(tiff, 0).startsWith("II")];
  function valueIn(directory: number, tag: number): number | undefined {
    for (let at = directory + 2, i = 0; at + ENTRY_BYTES <= tiff.length; at += ENTRY_BYTES, i++) {
      if (i === view.getUint16(directory, little)) break;
      if (view.getUint16(at, little) === tag) return at + 8;
    }
    return undefined;
  }
  const at = path.reduce<number | undefined>(
    (pointer, tag) => pointer && valueIn(view.getUint32(pointer, little), tag),
    4,
  );
  return at ? { value: tiff.subarray(at, at + 4), little } : undefined;
}

/** Starts with the low byte of a 16-bit field. */
function lowByte(exif: Bytes, path: number[]): Bytes | undefined {
  const field = findField(exif, path);
  return field?.value.subarray(field.little ? 0 : 1);
}

/** Where Exif data holds the orientation: the byte with its value. */
export const orientationIn = (exif: Bytes): Bytes | undefined => lowByte(exif, [TAG.orientation]);

/** An editor that converts to sRGB may leave the camera's index behind, so the colour space must agree. */
export function saysAdobeRgb(exif: Bytes): boolean {
  const SRGB = 1;
  const index = findField(exif, [TAG.exifDirectory, TAG.interoperabilityDirectory, TAG.interoperabilityIndex]);
  if (!index || !nameAt(index.value, 0).startsWith("R03")) return false;
  return lowByte(exif, [TAG.exifDirectory, TAG.colourSpace])?.[0] !== SRGB;
}
