import type { Photo } from "./pixels";
import { createContext, imageDataOf, hasTransparency } from "./canvas";
import { addMetadata } from "./embed";
import { EXPORT_TYPES, type ExportType } from "./formats";
import { writePng } from "./png";
import type { SourceType } from "./provenance";

const QUALITY = 0.95;
const WEBP_LONGEST_SIDE = 16_383;

async function compress(photo: Photo, type: ExportType): Promise<Blob> {
  const transparent = hasTransparency(photo);
  // A canvas would round away the colours of faint pixels. Only a canvas writes a colour profile, though.
  if (transparent && type === "image/png" && photo.colorSpace === "srgb") return writePng(photo, 3);
  const context = createContext(photo.width, photo.height, photo.colorSpace);
  context.putImageData(imageDataOf(photo, photo.colorSpace), 0, 0);
  if (transparent && type === "image/jpeg") {
    context.globalCompositeOperation = "destination-over";
    context.fillStyle = "white";
    context.fillRect(0, 0, photo.width, photo.height);
  }
  return context.canvas.convertToBlob({ type, quality: QUALITY });
}

/** Of `original`, only the credits are read and written anew, so no camera data or position can come out. */
export async function encodePhoto(photo: Photo, type: ExportType, source?: SourceType, original?: Blob): Promise<Blob> {
  if (type === "image/webp" && Math.max(photo.width, photo.height) > WEBP_LONGEST_SIDE) {
    throw new Error(`WebP holds at most ${WEBP_LONGEST_SIDE} pixels a side. Choose PNG or JPEG.`);
  }
  const file = await compress(photo, type);
  // A browser that cannot write a type, as Safari cannot WebP, gives a PNG without a word.
  if (file.type !== type) throw new Error(`This browser cannot write ${EXPORT_TYPES[type]}. Choose another format.`);
  const credits = original && (await (await import("./read-credits")).readCredits(original));
  return addMetadata(file, photo, source, credits);
}
