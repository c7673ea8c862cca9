import createLibheif, { type Libheif } from "libheif-js/libheif-wasm/libheif-bundle.mjs";
import { createPixels } from "./pixels";
import type { Bytes } from "./bytes";
import { type Decoded, type PngChunk, profileChunk } from "./png";

/** Code points of ITU-T H.273. Video's transfer curves are not among these, as photos so labelled hold sRGB's. */
const WIDE_PRIMARIES = [9, 11, 12];
const TRANSFERS = { srgb: 13, hdr: [16, 18] };

/** The room for the `heif_error` that each C function returns. */
const ERROR_BYTES = 12;

/** An image's colour space as a PNG states it. libheif's JavaScript does not offer it, so this calls its C. */
function colourChunk(libheif: Libheif, handle: number): PngChunk | undefined {
  const size = libheif._heif_image_handle_get_raw_color_profile_size(handle);
  const error = libheif._malloc(ERROR_BYTES + size + 4);
  const result = error + ERROR_BYTES;
  if (size) {
    libheif._heif_image_handle_get_raw_color_profile(error, handle, result);
    return profileChunk(libheif.HEAPU8.subarray(result, result + size));
  }
  libheif._heif_image_handle_get_nclx_color_profile(error, handle, result);
  if (libheif.HEAPU32[error / 4]) return undefined;
  const [, primaries, transfer] = libheif.HEAPU32.subarray(libheif.HEAPU32[result / 4] / 4);
  if (!WIDE_PRIMARIES.includes(primaries)) return undefined;
  const [RGB, FULL_RANGE] = [0, 1];
  return [
    "cICP",
    Uint8Array.of(primaries, TRANSFERS.hdr.includes(transfer) ? transfer : TRANSFERS.srgb, RGB, FULL_RANGE),
  ];
}

export async function decodeHeic(file: Bytes): Promise<Decoded> {
  // A new instance each time, because wasm memory is only returned with its instance.
  const libheif = createLibheif();
  const images = new libheif.HeifDecoder().decode(file);
  const image = images.find((candidate) => candidate.is_primary()) ?? images[0];
  const pixels = createPixels(image.get_width(), image.get_height());
  if (!(await new Promise((resolve) => image.display(pixels, resolve))))
    throw new Error("libheif could not decode the picture.");
  return { pixels, colours: colourChunk(libheif, image.handle.$$.ptr) };
}
