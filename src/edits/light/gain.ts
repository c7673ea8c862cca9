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
const SHADOW = { depth: 0.4, share: 0.85, most: 0.25 };

/** How much of `SKIN_SHADOW` a wide shadow has. */
const WARM_SHADOW = 0.45;

/** Between these lightnesses, exposure washes skin's colour out. A shadow brings `hue` back, and is at most `depth` deep. */
const WASHED = { from: 0.68, to: 0.8, hue: [1.21, 0.93, 0.8], depth: 0.4 };
/** Hair that is lighter than this would turn grey in shadow too. */
const PALE_HAIR = 0.55;

const washedOut = (colour: ArrayLike<number>): number => smoothstep(WASHED.from, WASHED.to, luma(colour));

const unwashed = (colour: number[]): number[] =>
  colour.map((value, c) => mix(value, WASHED.hue[c] * luma(colour), washedOut(colour)));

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
  const share =
    SHADOW.share *
    onSkin *
    Math.max(smoothstep(0.85, 1.15, ratio), washedOut(colour)) *
    smoothstep(0, -SHADOW.depth, lightness);
  return CHANNELS.map((c) => {
    const gap = Math.log(((skinColour[c] + PEDESTAL) * ratio) / (colour[c] + PEDESTAL));
    return lightness * mix(1, SKIN_SHADOW[c], WARM_SHADOW * onSkin) + share * clamp(gap, -SHADOW.most, SHADOW.most);
  });
}

/** Where the skin is, with hair that is as washed out, and the skin's smoothed colours. Both are on `HEAD_GRID`. */
export const surfaceOf = memoizeWeakly(({ aligned, classes }: PhotoFace) => {
  const [skin, hair] = [classMask(classes(), "skin", "beard"), classMask(classes(), "hair").data];
  const rgb = resample(aligned.rgb, skin);
  const [face, soft] = [classMask(classes(), "skin", "beard", "brows", "lips").data, blur(rgb, 4).data];
  const lit = scalarField(
    skin,
    (_x, _y, cell) => face[cell] + hair[cell] * smoothstep(PALE_HAIR, WASHED.from, luma(soft, 3 * cell)),
  );
  return { skin: blur(lit, 1.5), colours: weightedBlur(rgb, skin.data, 2) };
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
  const cheeks = onCheeks(face.aligned.rgb, mesh);
  const [skinColour, washed] = [unwashed(cheeks), washedOut(cheeks)];
  const head = ellipse([FRAME / 2, FRAME * 0.4], 185, 210, 0.6);
  const gain = createField(reach, 3);
  eachCell(gain, (x, y, cell) => {
    if (!reach.data[cell] || !head.share(x, y)) return;
    const at = 3 * cell;
    const drawn = valueAt(smooth, x, y);
    const lightness = drawn > 0 ? drawn : mix(drawn, WASHED.depth * Math.tanh(drawn / WASHED.depth), washed);
    const gains = gainsFor(lightness, colours.data.subarray(at, at + 3), skinColour, skin.data[cell]);
    gain.data.set(gains, at);
  });
  return limit(gain, (x, y, cell) => reach.data[cell] * head.share(x, y));
}
