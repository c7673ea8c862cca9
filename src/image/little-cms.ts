// Applies the profiles that browsers cannot: those of inks, and of a grey picture once it is RGBA.
import * as cms from "lcms-wasm";
import wasmUrl from "lcms-wasm/dist/lcms.wasm?url";
import type { Bytes } from "./bytes";

const SAMPLE_TYPES = { CMYK: cms.TYPE_CMYK_8, GRAY: cms.TYPE_GRAY_8 };

/** From the 8-bit samples of `count` pixels to their sRGB. */
export type ToSrgb = (samples: Uint8ClampedArray, count: number) => Uint8Array;

/** Undefined if the profile is damaged, or is not for such samples. */
export async function createTransform(profile: Bytes, samples: keyof typeof SAMPLE_TYPES): Promise<ToSrgb | undefined> {
  const lcms = await cms.instantiate({ locateFile: () => wasmUrl });
  const source = lcms.cmsOpenProfileFromMem(profile, profile.length);
  const transform =
    source &&
    lcms.cmsCreateTransform(
      source,
      SAMPLE_TYPES[samples],
      lcms.cmsCreate_sRGBProfile(),
      cms.TYPE_RGB_8,
      cms.INTENT_RELATIVE_COLORIMETRIC,
      cms.cmsFLAGS_BLACKPOINTCOMPENSATION,
    );
  return transform ? (values, count) => lcms.cmsDoTransform(transform, values, count) : undefined;
}
