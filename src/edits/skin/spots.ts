// The spots that the user has healed.
import * as v from "valibot";
import { type Similarity, apply, insetIn, invert } from "../../base/geometry";
import { real } from "../../base/schemas";
import { SURROUND } from "../../vision/aligned-face";

/** For one face. */
export const MOST_SPOTS = 200;

/** In the photo's pixels. */
export const spotSchema = v.object({ centre: v.tuple([real, real]), radius: v.pipe(real, v.gtValue(0)) });
export type Spot = v.InferOutput<typeof spotSchema>;

/** Whether it lies where that face's edits may reach. */
export const isNearFace = ({ centre }: Spot, toPhoto: Similarity): boolean =>
  insetIn(SURROUND, ...apply(invert(toPhoto), centre)) >= 0;
