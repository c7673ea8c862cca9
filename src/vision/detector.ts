import { scaleOf, type Point, angleOf, apply, squareAt } from "../base/geometry";
import type { Pyramid } from "../image/pyramid";
import { type FaceBox, sameFace } from "./box";
import { type Network, run } from "./networks";

export const DETECTOR_INPUT = 192;
const ANCHORS_ACROSS = 48;
/** A logit, a box, then six points of which the first two are the eyes. */
const VALUES = 17;

/** The file holds two separately trained detectors; each runs without the other. */
export const DETECTORS = { dense: "Identity:0", sparse: "Identity_1:0" };

export interface Detection extends FaceBox {
  logit: number;
}

/** Keeps the surest of each cluster. */
export function distinct<T extends Detection>(detections: T[]): T[] {
  const kept: T[] = [];
  for (const detection of detections.toSorted((a, b) => b.logit - a.logit)) {
    if (!kept.some((other) => sameFace(other, detection))) kept.push(detection);
  }
  return kept;
}

/** BlazeFace on one square of the photo. */
export function detect(
  network: Network,
  output: string,
  photo: Pyramid,
  { centre, side, angle }: FaceBox,
  leastLogit: number,
): Detection[] {
  const toPhoto = squareAt(centre, side, angle, DETECTOR_INPUT);
  const [values] = run(network, photo.sample(toPhoto, DETECTOR_INPUT, "blank", 1), [output], [-1, 1]);
  const stride = DETECTOR_INPUT / ANCHORS_ACROSS;
  const detections: Detection[] = [];
  for (let anchor = 0, at = 0; at < values.length; anchor++, at += VALUES) {
    if (values[at] < leastLogit) continue;
    const [x, y] = [anchor % ANCHORS_ACROSS, Math.floor(anchor / ANCHORS_ACROSS)].map((cell) => (cell + 0.5) * stride);
    const point = (offset: number): Point => apply(toPhoto, [x + values[at + offset], y + values[at + offset + 1]]);
    detections.push({
      logit: values[at],
      centre: point(1),
      side: values[at + 3] * scaleOf(toPhoto),
      angle: angleOf(point(5), point(7)),
    });
  }
  return distinct(detections);
}
