// How well the pixels that a dye changes match the hair that people marked.
import { join } from "node:path";
import { mapValues } from "es-toolkit";
import { luma } from "../../src/base/field";
import { mean, sum } from "../../src/base/maths";
import { HAIR_COLOURS } from "../../src/edits/hair/looks";
import type { Pixels } from "../../src/image/pixels";
import { readPixels } from "../pixels";
import { type NamedPhoto, thirdsBySkin } from "./test-photo";

/** CelebAMask-HQ's palette. */
export const LABELS = { skin: [204, 0, 0], hair: [0, 0, 204] };
/** Any hair differs from one of these. */
const DYES = HAIR_COLOURS.filter(({ name }) => name === "Black" || name === "Blond");
/** A pixel is dyed if a channel moves by more than this, in levels of 255. */
const VISIBLE_CHANGE = 20;

export interface HairOverlap {
  /** The marked skin's mean lightness. */
  skin: number;
  /** In pixels. */
  marked: number;
  dyed: number;
  both: number;
}

const isLabel = ({ data }: Pixels, at: number, colour: number[]): boolean =>
  colour.every((value, c) => data[at + c] === value);

export function overlapOf(photo: Pixels, pictures: Pixels[], labels: Pixels): HairOverlap {
  if (labels.width !== photo.width || labels.height !== photo.height)
    throw new Error("A photo and its labels must be of one size.");
  const counts = { marked: 0, dyed: 0, both: 0 };
  const skin: number[] = [];
  for (let at = 0; at < photo.data.length; at += 4) {
    const marked = isLabel(labels, at, LABELS.hair);
    const dyed = pictures.some(({ data }) =>
      [at, at + 1, at + 2].some((i) => Math.abs(data[i] - photo.data[i]) > VISIBLE_CHANGE),
    );
    counts.marked += Number(marked);
    counts.dyed += Number(dyed);
    counts.both += Number(marked && dyed);
    if (isLabel(labels, at, LABELS.skin)) skin.push(luma(photo.data, at) / 255);
  }
  return { ...counts, skin: mean(skin) };
}

export const iouOf = ({ marked, dyed, both }: Omit<HairOverlap, "skin">): number => both / (marked + dyed - both);

/** A head with no marked hair has no IoU of its own, but what is dyed on it counts in the pooled figures. */
export function summarise(overlaps: HairOverlap[]) {
  const [marked, dyed, both] = (["marked", "dyed", "both"] as const).map((key) =>
    sum(overlaps.map((each) => each[key])),
  );
  const ious = overlaps.filter((each) => each.marked).map(iouOf);
  const rounded = (value: number): number => Number(value.toFixed(3));
  return {
    photos: overlaps.length,
    "mean IoU": rounded(mean(ious)),
    "under 0.75": ious.filter((iou) => iou < 0.75).length,
    "pooled IoU": rounded(iouOf({ marked, dyed, both })),
    precision: rounded(both / dyed),
    recall: rounded(both / marked),
  };
}

/** `folder` holds each photo's labels, as a PNG of its name. */
export async function measureHairOverlap(photos: AsyncIterable<NamedPhoto>, folder: string): Promise<void> {
  const overlaps: HairOverlap[] = [];
  for await (const { name, pixels, opened } of photos) {
    const pictures: Pixels[] = [];
    for (const { values } of DYES) pictures.push(await opened.edit(values(opened.face.start)));
    overlaps.push(overlapOf(pixels, pictures, await readPixels(join(folder, `${name}.png`))));
  }
  const [darkest, middle, lightest] = thirdsBySkin(overlaps);
  const groups = {
    all: overlaps,
    "darkest tenth": darkest.slice(0, Math.ceil(overlaps.length / 10)),
    "darkest third": darkest,
    "middle third": middle,
    "lightest third": lightest,
  };
  console.table(mapValues(groups, summarise));
}
