// Recolours the lips. Only their body colour changes: creases keep their depth, and a highlight stays white.
import { type Field, createField, luma, scalarField, valueAt } from "../../base/field";
import { weightedBlur } from "../../base/filters";
import { clamp, mix, range, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { TINT } from "../layers";
import { onCheeks } from "../shared/cheeks";
import { gainBetween } from "../shared/expose";
import { type SceneColour, inScene } from "../shared/scene-colour";
import type { Lips } from "./mask";

export interface LipColour {
  /** The lipstick, as it looks on fair skin in ordinary light, and how well it covers. */
  red: number;
  green: number;
  blue: number;
  amount: number;
  /** How far the two lip sliders have moved. */
  darkness: number;
  redness: number;
}

/** Log gains for a unit of each slider. */
const DARKNESS = [-0.11, -0.15, -0.14];
const REDNESS = [0.025, -0.07, -0.045];
/**
 * Less redness moves the lips towards the cheeks' hue instead, as gains would turn them green: by a `share` for each
 * unit, and at `most`. That hue has at most this share of their own `redness`.
 */
const PALER = { share: 0.3, most: 0.8, redness: 0.8 };
/** The lightness of fair cheeks. On darker or dimmer ones, lipstick is darker by this `power` of the ratio. */
const CHEEK = { fair: 0.8, power: 0.7 };
/** Where the cheeks' red is between these multiples of their lightness, the photo is muted, and so is lipstick. */
const MUTED = { from: 1.08, to: 1.22, least: 0.72 };
/** A pixel's least channel is gloss where it passes the mean nearby by this ratio. Lipstick keeps this `share` of it. */
const GLOSS = { window: 3.5, ratio: 1.03, share: 1.25 };
/** The gain that reaches pure white has no bound. */
const BRIGHTEST = 0.95;

/** Returns the `TINT` layer for a colour. `picture` shows the cheeks, and `shown` how far no cover hides each place. */
export function createLipTint(
  { rgb, outline, opening }: Lips,
  picture: Field,
  mesh: Mesh,
  scene: SceneColour,
  shown?: Field,
): (colour: LipColour) => Field {
  const { data } = rgb;
  const onLips = outline.data.map((share, cell) => share * (1 - opening.data[cell]));
  const least = scalarField(rgb, (_x, _y, cell) => Math.min(data[3 * cell], data[3 * cell + 1], data[3 * cell + 2]));
  const usual = weightedBlur(least, onLips, GLOSS.window).data;
  const gloss = least.data.map((value, cell) => Math.max(0, value - GLOSS.ratio * usual[cell]));
  const area = onLips.reduce((total, share) => total + share, 1e-6);
  const body = range(3).map(
    (c) => onLips.reduce((total, share, cell) => total + share * (data[3 * cell + c] - gloss[cell]), 1e-6) / area,
  );
  const shading = gloss.map((shine, cell) => Math.max(0, luma(data, 3 * cell) - shine) / luma(body));
  const cheeks = onCheeks(picture, mesh);
  const [skinHue, lipHue] = [cheeks, body].map((colour) =>
    colour.map((value) => (value + 1e-3) / (luma(colour) + 1e-3)),
  );
  // Cheeks can be redder than lips.
  const kept = clamp((PALER.redness * (lipHue[0] - 1)) / Math.max(skinHue[0] - 1, 1e-3), 0, 1);
  const hue = skinHue.map((value) => mix(1, value, kept));
  const light = Math.min(1, luma(cheeks) / scene.white / CHEEK.fair) ** CHEEK.power;
  const vivid = mix(MUTED.least, 1, smoothstep(MUTED.from, MUTED.to, skinHue[0]));
  const cover = scalarField(rgb, (x, y, cell) => outline.data[cell] * (shown ? valueAt(shown, x, y) : 1)).data;

  return ({ red, green, blue, amount, darkness, redness }) => {
    const chosen = inScene(scene, [red, green, blue]);
    const shade = chosen.map((value, c) => light * mix(luma(chosen) * scene.tint[c], value, vivid));
    const gains = range(3).map((c) => darkness * DARKNESS[c] + Math.max(0, redness) * REDNESS[c]);
    const paler = clamp(-PALER.share * redness, 0, PALER.most);
    const tint = createField(rgb, TINT.channels);
    for (let cell = 0, at = 0; cell < cover.length; cell++, at += TINT.channels) {
      if (!cover[cell]) continue;
      const inside = (tint.data[at + TINT.opening] = opening.data[cell]);
      const lightness = mix(luma(data, 3 * cell), luma(body), inside);
      for (let c = 0; c < 3; c++) {
        // A lip that is drawn over the teeth has the lips' mean colour.
        const own = mix(data[3 * cell + c], body[c], inside);
        const painted = mix(
          shade[c] * shading[cell] + GLOSS.share * gloss[cell] * (1 - shade[c] * shading[cell]),
          shade[c],
          inside,
        );
        const bare = mix(own, Math.min(BRIGHTEST, hue[c] * lightness), paler * cover[cell]);
        const wanted = mix(bare, clamp(painted, 0, BRIGHTEST), amount * cover[cell]);
        tint.data[at + TINT.gain + c] = gainBetween(own, wanted) + cover[cell] * gains[c];
      }
    }
    return tint;
  };
}
