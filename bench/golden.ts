import type { Generator, Latent } from "../src/networks/plan";
import { readJson } from "./node";
import { readPixels } from "./pixels";

export interface GoldenCase extends Latent {
  image: string;
  masks: string;
}

export const readGolden = (folder = "test/golden"): GoldenCase[] => readJson(`${folder}/golden.json`) as GoldenCase[];

/** The largest error of any pixel of the pictures and masks, in levels of 255. */
export async function goldenError(draw: Generator["draw"], folder = "test/golden", most = Infinity): Promise<number> {
  let worst = 0;
  for (const golden of readGolden(folder).slice(0, most)) {
    const [{ data }, image, masks] = await Promise.all([
      draw(golden),
      readPixels(`${folder}/${golden.image}`),
      readPixels(`${folder}/${golden.masks}`),
    ]);
    data.forEach((value, i) => {
      const [at, channel] = [4 * Math.floor(i / 5), i % 5];
      worst = Math.max(
        worst,
        Math.abs(255 * value - (channel < 3 ? image.data[at + channel] : masks.data[at + channel - 3])),
      );
    });
  }
  return worst;
}
