// What each place around a face shows, as the parser sees it.
import { type Field, type Grid, createField, resample } from "../base/field";

/** In the order of the parser's outputs. "mouth" is the teeth and what lies behind them; "cover" hides part of a face. */
export const CLASSES = [
  "background",
  "skin",
  "brows",
  "eyes",
  "glasses",
  "mouth",
  "lips",
  "hair",
  "headwear",
  "clothes",
  "beard",
  "cover",
] as const;
export type FaceClass = (typeof CLASSES)[number];

/** The softmax of a field of logits. They are interpolated first, which keeps edges finer than their own cells. */
export function classProbabilities(logits: Field, grid: Grid): Field {
  const field = resample(logits, grid);
  const { data, channels } = field;
  for (let at = 0; at < data.length; at += channels) {
    let [most, total] = [-Infinity, 0];
    for (let c = at; c < at + channels; c++) most = Math.max(most, data[c]);
    for (let c = at; c < at + channels; c++) total += data[c] = Math.exp(data[c] - most);
    for (let c = at; c < at + channels; c++) data[c] /= total;
  }
  return field;
}

/** How surely each cell is of any of these classes. */
export function classMask(probabilities: Field, ...classes: FaceClass[]): Field {
  const { data, channels } = probabilities;
  const mask = createField(probabilities, 1);
  for (const channel of classes.map((name) => CLASSES.indexOf(name)))
    for (let cell = 0; cell < mask.data.length; cell++) mask.data[cell] += data[cell * channels + channel];
  return mask;
}
