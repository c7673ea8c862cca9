import {
  FRAME_RECT,
  type Field,
  createField,
  eachCell,
  gridOver,
  luma,
  resample,
  scalarField,
  valueAt,
} from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import { insetIn } from "../../base/geometry";
import { clamp, mix, range, smoothstep } from "../../base/maths";
import { memoizeWeakly } from "../../base/memo";
import { FRAME } from "../../base/mesh";
import type { Frame } from "../../networks/frame";
import { SURROUND } from "../../vision/aligned-face";
import { classMask } from "../../vision/parsing";
import { PEDESTAL, SKIN_SHADOW } from "../layers";
import { onCheeks } from "../shared/cheeks";
import { expose, gainBetween } from "../shared/expose";
import type { PhotoFace } from "../shared/photo-face";
import { ellipse } from "../shared/regions";
import { limit, logRatio } from "../shared/registration";

const CHANNELS = range(3);
/** Skin takes this share of new light, which leaves its highlights some texture. */
const HEADROOM = 0.9;
/** A shadow this deep, in log units, gives a highlight back `share` of the skin's colour, by a gain of at most `most`. */
const SHADOW = { depth: 0.6, share: 0.7, most: 0.25 };

/** How much of `SKIN_SHADOW` a wide shadow has. */
const WARM_SHADOW = 0.45;

/**
 * The gains that change a colour's log lightness and keep its hue. With equal gains, red nears white first and is held
 * back alone, so that brightened skin turns grey or yellow; and a highlight that is only darkened turns grey too.
 */
function gainsFor(lightness: number, colour: Float32Array, skinColour: number[], onSkin: number): number[] {
  if (lightness > 0) {
    const brightest = Math.max(colour[0], colour[1], colour[2]);
    const ratio = (mix(brightest, expose(brightest, lightness), HEADROOM) + PEDESTAL) / (brightest + PEDESTAL);
    return CHANNELS.map((c) =>
      mix(lightness, gainBetween(colour[c], (colour[c] + PEDESTAL) * ratio - PEDESTAL), onSkin),
    );
  }
  const ratio = (luma(colour) + PEDESTAL) / (luma(skinColour) + PEDESTAL);
  const share = SHADOW.share * onSkin * smoothstep(0.85, 1.15, ratio) * smoothstep(0, -SHADOW.depth, lightness);
  return CHANNELS.map((c) => {
    const gap = Math.log(((skinColour[c] + PEDESTAL) * ratio) / (colour[c] + PEDESTAL));
    return lightness * mix(1, SKIN_SHADOW[c], WARM_SHADOW * onSkin) + share * clamp(gap, -SHADOW.most, SHADOW.most);
  });
}

/** Where the skin is, and its smoothed colours, on `HEAD_GRID`. */
export const surfaceOf = memoizeWeakly(({ aligned, classes }: PhotoFace) => {
  const skin = classMask(classes(), "skin", "beard");
  const near = blur(classMask(classes(), "skin", "beard", "brows", "lips"), 1.5);
  return { skin: near, colours: weightedBlur(resample(aligned.rgb, skin), skin.data, 2) };
});

/** Light varies slowly and is colourless, so only that much of the ratio is kept: the rest redraws the face. */
export function lightGain(face: PhotoFace, frame: Frame): Field {
  const registration = face.registration();
  const { ratio, person } = logRatio(registration, frame, gridOver(SURROUND, 4));
  // Its weight fades before the frame ends, or that edge would show.
  eachCell(ratio, (x, y, cell) => (person[cell] *= smoothstep(0, 28, insetIn(FRAME_RECT, x, y)) ** 2));
  const smooth = weightedBlur(
    scalarField(ratio, (_x, _y, cell) => luma(ratio.data, 3 * cell)),
    person,
    5,
  );
  const { reach, mesh } = registration;
  const { colours, skin } = surfaceOf(face);
  const skinColour = onCheeks(face.aligned.rgb, mesh);
  const head = ellipse([FRAME / 2, FRAME * 0.4], 185, 210, 0.6);
  const gain = createField(reach, 3);
  eachCell(gain, (x, y, cell) => {
    if (!reach.data[cell]) return;
    const at = 3 * cell;
    const gains = gainsFor(valueAt(smooth, x, y), colours.data.subarray(at, at + 3), skinColour, skin.data[cell]);
    gain.data.set(gains, at);
  });
  return limit(gain, (x, y, cell) => reach.data[cell] * head.share(x, y));
}
