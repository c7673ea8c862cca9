// Types for libraries that ship none, and for the build's own imports.

declare module "libheif-js/libheif-wasm/libheif-bundle.mjs" {
  interface HeifImage {
    get_width(): number;
    get_height(): number;
    is_primary(): boolean;
    display<Target>(target: Target, done: (filled: Target | null) => void): void;
    handle: { $$: { ptr: number } };
  }
  export interface Libheif {
    HeifDecoder: new () => { decode(file: Uint8Array): HeifImage[] };
    HEAPU8: Uint8Array;
    HEAPU32: Uint32Array;
    _malloc(bytes: number): number;
    _heif_image_handle_get_raw_color_profile_size(handle: number): number;
    _heif_image_handle_get_raw_color_profile(error: number, handle: number, profile: number): void;
    _heif_image_handle_get_nclx_color_profile(error: number, handle: number, pointer: number): void;
  }
  export default function create(): Libheif;
}

declare module "lcms-wasm" {
  export const INTENT_RELATIVE_COLORIMETRIC: number,
    TYPE_CMYK_8: number,
    TYPE_GRAY_8: number,
    TYPE_RGB_8: number,
    cmsFLAGS_BLACKPOINTCOMPENSATION: number;
  /** Profiles and transforms are pointers, and 0 is a failure. */
  export function instantiate(options: { locateFile(): string }): Promise<{
    cmsOpenProfileFromMem(profile: Uint8Array, length: number): number;
    cmsCreate_sRGBProfile(): number;
    cmsCreateTransform(
      from: number,
      fromType: number,
      to: number,
      toType: number,
      intent: number,
      flags: number,
    ): number;
    cmsDoTransform(transform: number, pixels: Uint8ClampedArray, count: number): Uint8Array;
  }>;
}

declare module "pdfjs-dist/image_decoders/pdf.image_decoders.mjs" {
  export class JpegImage {
    width: number;
    height: number;
    numComponents: number;
    parse(file: Uint8Array): void;
    getData(size: { width: number; height: number }): Uint8ClampedArray<ArrayBuffer>;
  }
}

declare module "gifenc" {
  type Palette = number[][];
  export function quantize(rgba: Uint8ClampedArray, colours: number): Palette;
  export function applyPalette(rgba: Uint8ClampedArray, palette: Palette): Uint8Array;
  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: { palette?: Palette; delay: number }): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
  };
}

/** An asset with its size and hash: see `checkedAssets` in vite.config.ts. */
declare module "*?checked" {
  const file: { url: string; bytes: number; sha256: string };
  export default file;
}
