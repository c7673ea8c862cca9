import type { Photo, Pixels, Size } from "./pixels";

const PROBE = [200, 40, 120, 255];
/** Some browsers add a little noise to what is read, against fingerprinting. */
const NOISE = 16;

/** What comes back of a known pixel. Undefined if the canvas has no memory, which browsers do not report. */
function probe(context: OffscreenCanvasRenderingContext2D): Uint8ClampedArray | undefined {
  try {
    const pixel = context.createImageData(1, 1);
    pixel.data.set(PROBE);
    context.putImageData(pixel, 0, 0);
    const { data } = context.getImageData(0, 0, 1, 1);
    context.clearRect(0, 0, 1, 1);
    return data.some(Boolean) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** A blank canvas that gives back what is put on it. Throws a message for the user where there is none. */
export function createContext(
  width: number,
  height: number,
  colorSpace: PredefinedColorSpace = "srgb",
): OffscreenCanvasRenderingContext2D {
  // In main memory: a GPU's canvas is limited in size, and is not exact.
  const context = new OffscreenCanvas(width, height).getContext("2d", { colorSpace, willReadFrequently: true });
  const read = context && probe(context);
  if (!read) throw new Error(`This device cannot hold a picture of ${width} × ${height} pixels.`);
  if (PROBE.some((value, i) => Math.abs(value - read[i]) > NOISE)) {
    throw new Error("This browser scrambles pictures, against fingerprinting. Turn that off for this site.");
  }
  return context;
}

export const imageDataOf = ({ data, width, height }: Pixels, colorSpace: Photo["colorSpace"]): ImageData =>
  new ImageData(data, width, height, { colorSpace });

export function readBitmap(
  bitmap: ImageBitmap,
  colorSpace: PredefinedColorSpace,
  { width, height }: Size = bitmap,
  smooth = false,
): Photo {
  const context = createContext(width, height, colorSpace);
  context.imageSmoothingEnabled = smooth;
  context.drawImage(bitmap, 0, 0, width, height);
  return { width, height, colorSpace, data: context.getImageData(0, 0, width, height).data };
}

export function hasTransparency({ data }: Pixels): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return true;
  return false;
}
