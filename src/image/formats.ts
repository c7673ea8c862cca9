/** The formats that open, with the extensions of their files. JPEG XL needs a browser that decodes it. */
export const PHOTO_FORMATS = {
  jpeg: { name: "JPEG", extensions: [".jpg", ".jpeg", ".jpe", ".jfif", ".pjpeg", ".pjp", ".mpo"] },
  png: { name: "PNG", extensions: [".png", ".apng"] },
  webp: { name: "WebP", extensions: [".webp"] },
  avif: { name: "AVIF", extensions: [".avif"] },
  heic: { name: "HEIC", extensions: [".heic", ".heif", ".hif"] },
  tiff: { name: "TIFF", extensions: [".tif", ".tiff"] },
  jxl: { name: "JPEG XL", extensions: [".jxl"] },
  gif: { name: "GIF", extensions: [".gif"] },
  bmp: { name: "BMP", extensions: [".bmp", ".dib"] },
};
export type PhotoFormat = keyof typeof PHOTO_FORMATS;

export const PHOTO_EXTENSIONS = Object.values(PHOTO_FORMATS).flatMap(({ extensions }) => extensions);

/**
 * A file picker's `accept`. Safari converts a file of an unlisted type to the first type that is listed, and some versions do
 * not count `image/*` as listing it.
 */
export const PHOTO_TYPES = [...Object.keys(PHOTO_FORMATS).map((format) => `image/${format}`), ...PHOTO_EXTENSIONS];

export const EXPORT_TYPES = { "image/png": "PNG", "image/jpeg": "JPEG", "image/webp": "WebP" };
export type ExportType = keyof typeof EXPORT_TYPES;

export type AnimationFormat = "gif" | "video";
export const FRAMES_A_SECOND = 20;

/** Mien cannot read a file, though it may not be damaged. Its message is for the user. */
export class UnsupportedError extends Error {}
