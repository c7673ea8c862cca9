// Browsers turn inks into colours by a formula, which is far from what the file's own profile says.
import {
  INTENT_RELATIVE_COLORIMETRIC,
  TYPE_CMYK_8,
  TYPE_RGB_8,
  cmsFLAGS_BLACKPOINTCOMPENSATION,
  instantiate,
} from "lcms-wasm";
import wasmUrl from "lcms-wasm/dist/lcms.wasm?url";
import { JpegImage } from "pdfjs-dist/image_decoders/pdf.image_decoders.mjs";
import type { Photo } from "./pixels";
import type { Bytes } from "./bytes";

/** Undefined if the profile does not fit the picture, which then shows as it does everywhere else. */
export async function decodeCmyk(file: Bytes, pieces: Bytes[]): Promise<Photo | undefined> {
  const profile = new Uint8Array(await new Blob(pieces).arrayBuffer());
  const lcms = await instantiate({ locateFile: () => wasmUrl });
  const inks = lcms.cmsOpenProfileFromMem(profile, profile.length);
  const transform =
    inks &&
    lcms.cmsCreateTransform(
      inks,
      TYPE_CMYK_8,
      lcms.cmsCreate_sRGBProfile(),
      TYPE_RGB_8,
      INTENT_RELATIVE_COLORIMETRIC,
      cmsFLAGS_BLACKPOINTCOMPENSATION,
    );
  if (!transform) return undefined;
  const jpeg = new JpegImage();
  jpeg.parse(file);
  if (jpeg.numComponents !== 4) return undefined;
  const { width, height } = jpeg;
  // Four inks take the room of one pixel, so each row is converted in place.
  const data = jpeg.getData({ width, height });
  for (let at = 0; at < data.length; at += 4 * width) {
    const rgb = lcms.cmsDoTransform(transform, data.subarray(at, at + 4 * width), width);
    for (let i = 0; i < 4 * width; i++) data[at + i] = i % 4 === 3 ? 255 : rgb[i - (i >> 2)];
  }
  return { width, height, data, colorSpace: "srgb" };
}
