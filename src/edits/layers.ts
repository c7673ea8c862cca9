// An edit, as small fields over the aligned frame. A painter applies them to a photo at any resolution:
// paint.ts on the CPU and paint.wgsl on the GPU. The constants say where each value lies in a field's cell.
import { type Field, eachCell, valueAt } from "../base/field";
import type { Similarity } from "../base/geometry";
import type { HairLayer } from "./hair/layer";

/** `flow` leads to the place on the unturned head; where `cover` is below 1, the still photo shows through. */
export const POSE = { flow: 0, cover: 2, channels: 3 };

/** `flow` leads to the place on the photo's skin; `shade` is the log gain of new folds. */
export const SKIN = { flow: 0, shade: 2, channels: 3 };

/** Red travels farthest through skin, so its shadows are warm. */
export const SKIN_SHADOW = [0.72, 1.09, 1.28];

/**
 * An eye or the mouth. `flow` leads to the photo's own eyeball or teeth, which show by `photoAlpha`. `colour` is the
 * new picture that shows by `generatedAlpha`, already multiplied by it.
 */
export const PART = { flow: 0, photoAlpha: 2, colour: 3, generatedAlpha: 6, channels: 7 };

/** New skin or hair over the photo's own geometry. `colour` is already multiplied by `alpha`. */
export const PATCH = { colour: 0, alpha: 3, channels: 4 };

/**
 * Log gains of the skin or lips, over the photo's own geometry. `opening` is 1 where the photo shows teeth or an eyeball.
 * There the gain reaches only a lip or lid that a part draws over them.
 */
export const TINT = { gain: 0, opening: 3, channels: 4 };

/** Added to colours before taking logs and ratios, so that shadows' noise is not amplified. */
export const PEDESTAL = 0.06;

export interface Layers {
  toPhoto: Similarity;
  grain: number;
  /** The photo's, as in `SceneColour`. The parts' colours and the gains keep only this much of their own hue. */
  saturation: number;
  tint: number[];
  pose?: Field;
  skin?: Field;
  parts: Field[];
  /** Log gains of red, green and blue, over the photo's own geometry. */
  gains: Field[];
  /** `PATCH` and `TINT` fields. Unlike the gains, they do not show inside a part's opening. */
  patches: Field[];
  tints: Field[];
  hair?: HairLayer;
}

/** For a picture in ordinary colour, with no grain. */
export const emptyLayers = (toPhoto: Similarity): Layers => ({
  toPhoto,
  grain: 0,
  saturation: 1,
  tint: [1, 1, 1],
  parts: [],
  gains: [],
  patches: [],
  tints: [],
});

export const fieldsOf = ({ pose, skin, parts, gains, patches, tints, hair }: Layers): Field[] =>
  [pose, skin, hair?.matte, hair?.texture, hair?.dye, ...parts, ...gains, ...patches, ...tints].filter(
    (field) => field !== undefined,
  );

/** A `PART` layer that leaves what `covers` marks as it is. */
export function behindCovers(part: Field, covers: Field): Field {
  const data = part.data.slice();
  eachCell(part, (x, y, cell) => {
    const shown = 1 - valueAt(covers, x, y);
    for (let c = PART.photoAlpha; c < PART.channels; c++) data[cell * PART.channels + c] *= shown;
  });
  return { ...part, data };
}

/** Multiplies a `PART` layer's colours by how much they show. */
export function premultiplied(part: Field): Field {
  const { data } = part;
  for (let at = 0; at < data.length; at += PART.channels) {
    for (let c = 0; c < 3; c++) data[at + PART.colour + c] *= data[at + PART.generatedAlpha];
  }
  return part;
}
