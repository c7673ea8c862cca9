import { download } from "../../base/download";
import { mean } from "../../base/maths";
import { type ModelSource, fetchExamples, previewUrl } from "../../confignet/files";
import { readBitmap } from "../../image/canvas";
import type { Pixels } from "../../image/pixels";
import { Pyramid } from "../../image/pyramid";
import type { Latent } from "../../networks/plan";

/** Catches a driver that draws wrongly without an error. */
export interface SelfTest {
  latent: Latent;
  /** Throws unless `read` gives the picture of `latent`. */
  check(read: () => Pixels): void;
}

/** In levels of 255, over blocks of 16 pixels, where the preview's compression is lost in the mean. */
const TOLERANCE = { mean: 2.5, worst: 12 };

const coarse = (pixels: Pixels): Uint8ClampedArray => new Pyramid(pixels).level(4).data;

async function readPreview(source: ModelSource): Promise<Pixels> {
  const { imageSize } = source.manifest;
  const bitmap = await createImageBitmap(new Blob([await download(previewUrl(source, 0))]));
  return readBitmap(bitmap, "srgb", { width: imageSize, height: imageSize });
}

/** The first example and its preview. A preview that cannot be had says nothing against the driver. */
export async function loadSelfTest(source: ModelSource): Promise<SelfTest> {
  const [[latent], expected] = await Promise.all([
    fetchExamples(source),
    readPreview(source).then(coarse, () => undefined),
  ]);
  return {
    latent,
    check(read) {
      if (!expected) return;
      const errors = Array.from(coarse(read()), (value, i) => Math.abs(value - expected[i]));
      if (mean(errors) > TOLERANCE.mean || Math.max(...errors) > TOLERANCE.worst)
        throw new Error("It drew a test picture wrongly.");
    },
  };
}
