import { type Field, createField, eachCell, luma } from "../../../base/field";
import { mix, smoothstep } from "../../../base/maths";
import type { Theta } from "../../../confignet/parameters";
import { PART } from "../../layers";
import type { Edges } from "../../shared/edges";
import type { SceneColour } from "../../shared/scene-colour";
import { meanUnder, redness } from "../colours";

export const WHITENESS = "teeth.whiteness";

/** At full strength: the share of the teeth's stain that goes, and of their way to white. */
const STAIN_REMOVED = 0.8;
const BRIGHTENING = 0.36;
/** A `PART` layer adds its colour to the picture. With so little alpha it covers nothing, and the teeth keep their detail. */
const LEAST_ALPHA = 1e-3;

/** The `PART` layers that whiten the teeth in `picture`: one, or none. */
export function whitening(
  picture: Field,
  lips: Edges,
  theta: Theta,
  { white, tint }: Pick<SceneColour, "white" | "tint">,
): Field[] {
  const amount = theta[WHITENESS];
  if (!amount) return [];
  const { data } = picture;
  // Teeth are what is brightest in there, whatever the light's tint.
  const teeth = meanUnder(picture, (x, y, at) => Number(lips.depth(x, y) > 0.3) * data[at + 1] ** 6);
  const [reddest, brightness] = [Math.min(redness(teeth), 0.25), luma(teeth) + 1e-3];
  const gain = mix(1, Math.min(white / brightness, 1.9), BRIGHTENING);
  const part = createField(picture, PART.channels);
  eachCell(part, (x, y, cell) => {
    const grey = luma(data, 3 * cell);
    const share =
      amount *
      smoothstep(-0.6, 0.4, lips.depth(x, y)) *
      smoothstep(0.6, 2, lips.bottom(x) - lips.top(x)) *
      smoothstep(0.2, 0.6, grey / brightness) *
      smoothstep(reddest + 0.15, reddest + 0.05, redness(data, 3 * cell));
    if (!share) return;
    for (let c = 0; c < 3; c++) {
      const whitened = gain * mix(data[3 * cell + c], grey * tint[c], STAIN_REMOVED);
      part.data[cell * PART.channels + PART.colour + c] = share * (whitened - data[3 * cell + c]);
    }
    part.data[cell * PART.channels + PART.generatedAlpha] = LEAST_ALPHA;
  });
  return [part];
}
