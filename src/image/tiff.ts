// TIFF scans, which only Safari reads: the first page, at 8 bits.
import { type GeoTIFFImage, Pool, type TypedArray, fromArrayBuffer, getDecoder, globals } from "geotiff";
import { type Bytes, nameAt } from "./bytes";
import { UnsupportedError } from "./formats";
import { checkSize } from "./header";
import { createPixels } from "./pixels";
import { type Decoded, profileChunk } from "./png";
import { colourSpaceOf } from "./structure";

const { WhiteIsZero, BlackIsZero, RGB, CMYK } = globals.photometricInterpretations;
const { Assocalpha, Unassalpha } = globals.ExtraSamplesValues;
const UNSIGNED = 1;
/** geotiff does not find this one by its name. */
const PROFILE_TAG = 34675;
/** None, LZW, JPEG, deflate under both its numbers, PackBits and Zstandard. */
const COMPRESSIONS = [1, 5, 7, 8, 32946, 32773, 50000];
/** Rows are read in bands of about this many pixels, so that 16-bit samples are never all in memory. */
const BAND_PIXELS = 4e6;
/** Four inks, opacity and a few saved selections. */
const MOST_SAMPLES = 8;
/** A tile may overhang a small picture, but not by more than this side. */
const LARGEST_SPARE_TILE = 2048;

function checkSupported(file: Bytes, image: GeoTIFFImage): void {
  const directory = image.fileDirectory;
  // A raw file is a TIFF whose first page is a preview. Canon's is marked after the header.
  if ((directory.getValue("NewSubfileType") ?? 0) & 1 || nameAt(file, 8) === "CR\x02\0")
    throw new UnsupportedError("This is a camera's raw file. Export it as a JPEG or TIFF first.");
  const remedy = "Save it with 8 or 16 bits a channel and LZW compression, or as a PNG.";
  if (!COMPRESSIONS.includes(directory.getValue("Compression") ?? 1))
    throw new UnsupportedError(`Mien cannot read this TIFF's compression. ${remedy}`);
  if (
    image.getSampleFormat() !== UNSIGNED ||
    image.getBitsPerSample() > 16 ||
    image.getSamplesPerPixel() > MOST_SAMPLES
  )
    throw new UnsupportedError(`Mien cannot read this TIFF's kind of samples. ${remedy}`);
  const [width, height] = [image.getWidth(), image.getHeight()];
  checkSize({ width, height });
  const tile = image.getTileWidth() * image.getTileHeight();
  if (!tile || tile > Math.max(2 * width * height, LARGEST_SPARE_TILE ** 2))
    throw new Error("Its tiles do not fit it.");
}

/** geotiff undoes the predictor of 16-bit samples as if they were little-endian, so this makes them so first. */
class ByteSwappingPool extends Pool {
  override bindParameters(...[compression, parameters]: Parameters<Pool["bindParameters"]>) {
    async function decode(block: ArrayBufferLike): Promise<ArrayBuffer> {
      const samples = await (await getDecoder(compression, parameters)).decodeBlock(block);
      const view = new DataView(samples);
      for (let at = 0; at + 1 < view.byteLength; at += 2) view.setUint16(at, view.getUint16(at), true);
      return (await (await getDecoder(1, parameters)).decode(samples)) as ArrayBuffer;
    }
    return { decode };
  }
}

/** Some rows of the picture. A pixel has `stride` samples, colours first, each up to `white`. */
interface Band {
  samples: TypedArray;
  stride: number;
  white: number;
}

type Options = { window: number[]; interleave: true; pool?: Pool };

/** How to read a picture's colour model. */
interface Model {
  read(options: Options): Promise<Band>;
  colours: number;
  /** A row's 8-bit colours as RGB. */
  toRgb(row: Uint8ClampedArray, count: number): ArrayLike<number>;
}

async function modelOf(image: GeoTIFFImage, profile?: Bytes): Promise<Model> {
  const kind = image.fileDirectory.getValue("PhotometricInterpretation");
  const transform = async (space: "GRAY" | "CMYK") =>
    profile && colourSpaceOf(profile) === space
      ? (await import("./little-cms")).createTransform(profile, space)
      : undefined;
  const read = async (options: Options): Promise<Band> => ({
    samples: await image.readRasters(options),
    stride: image.getSamplesPerPixel(),
    white: 2 ** image.getBitsPerSample() - 1,
  });
  if (kind === RGB) return { read, colours: 3, toRgb: (row) => row };
  if (kind === BlackIsZero || kind === WhiteIsZero) {
    const greys = Uint8ClampedArray.from({ length: 256 }, (_, i) => (kind === WhiteIsZero ? 255 - i : i));
    const table = (await transform("GRAY"))?.(greys, 256) ?? [...greys].flatMap((grey) => [grey, grey, grey]);
    const toRgb = (row: Uint8ClampedArray, count: number) =>
      new Uint8Array(3 * count).map((_, i) => table[3 * row[Math.floor(i / 3)] + (i % 3)]);
    return { read, colours: 1, toRgb };
  }
  const inks = kind === CMYK && (await transform("CMYK"));
  if (inks) return { read, colours: 4, toRgb: inks };
  // Palettes, YCbCr, Lab, and inks with no profile.
  if (image.getBitsPerSample() > 8)
    throw new UnsupportedError("Mien reads this kind of TIFF only at 8 bits a channel.");
  return {
    read: async (options) => ({ samples: await image.readRGB(options), stride: 3, white: 255 }),
    colours: 3,
    toRgb: (row) => row,
  };
}

/** Fills one row of RGBA. */
function convertRow({ samples, stride, white }: Band, model: Model, extra: number | undefined, row: Uint8ClampedArray) {
  const [width, { colours }] = [row.length / 4, model];
  const hasOpacity = stride > colours && (extra === Assocalpha || extra === Unassalpha);
  const levels = new Uint8ClampedArray(colours * width);
  for (let x = 0; x < width; x++) {
    const opacity = hasOpacity ? samples[x * stride + colours] : white;
    const scale = 255 / (extra === Assocalpha ? opacity : white);
    for (let c = 0; c < colours; c++) levels[x * colours + c] = samples[x * stride + c] * scale;
    row[4 * x + 3] = (255 * opacity) / white;
  }
  const rgb = model.toRgb(levels, width);
  for (let x = 0; x < width; x++) for (let c = 0; c < 3; c++) row[4 * x + c] = rgb[3 * x + c];
}

/** Whether every strip or tile lies within the file. Some decoders would fill in what is missing. */
async function isWhole({ fileDirectory, isTiled }: GeoTIFFImage, length: number): Promise<boolean> {
  const kind = isTiled ? "Tile" : "Strip";
  for (let i = 0; ; i++) {
    const [offset, count] = await Promise.all(
      ["Offsets", "ByteCounts"].map((field) => fileDirectory.loadValueIndexed(kind + field, i).catch(() => undefined)),
    );
    if (offset === undefined) return i > 0;
    if (Number(offset) + Number(count) > length) return false;
  }
}

export async function decodeTiff(file: Bytes): Promise<Decoded> {
  const image = await (await fromArrayBuffer(file.buffer)).getImage();
  checkSupported(file, image);
  if (!(await isWhole(image, file.length))) throw new Error("The file ends before the picture does.");
  const directory = image.fileDirectory;
  const embedded = (await directory.loadValue(PROFILE_TAG)) as Iterable<number> | undefined;
  const profile = embedded && Uint8Array.from(embedded);
  const model = await modelOf(image, profile);
  const pool = !image.littleEndian && image.getBitsPerSample() === 16 ? new ByteSwappingPool(0) : undefined;
  if (pool) image.littleEndian = true;

  const [width, height, block] = [image.getWidth(), image.getHeight(), image.getTileHeight()];
  const pixels = createPixels(width, height);
  const extra = directory.getValue("ExtraSamples")?.[0];
  const rows = block * Math.ceil(BAND_PIXELS / width / block);
  for (let top = 0; top < height; top += rows) {
    const bottom = Math.min(height, top + rows);
    const band = await model.read({ window: [0, top, width, bottom], interleave: true, pool });
    for (let y = top; y < bottom; y++) {
      const samples = band.samples.subarray((y - top) * width * band.stride);
      convertRow({ ...band, samples }, model, extra, pixels.data.subarray(4 * y * width, 4 * (y + 1) * width));
    }
  }
  return {
    pixels,
    colours: profile && colourSpaceOf(profile) === "RGB " ? profileChunk(profile) : undefined,
    orientation: await directory.loadValue("Orientation"),
  };
}
