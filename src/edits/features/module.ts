import { scaleOf } from "../../base/geometry";
import { smoothstep } from "../../base/maths";
import { lazy, memoize } from "../../base/memo";
import { ofFactors } from "../../confignet/parameters";
import type { EditModule, FactorSpec, GuideFrame } from "../module";
import { strengthsOf } from "../shared/photo-face";
import { reasonFor } from "../shared/traits";
import { drawBristles, featureGains } from "./gains";
import { BEARDS, BROWS, EYE_COLOURS } from "./looks";

const BEARD = "beard_style.amount";

const FACTORS: Record<string, FactorSpec> = {
  eye_colour: {
    title: "Eye colour",
    rank: 6,
    sliders: {
      lightness: ["Iris lightness", -3, 2.8],
      blueness: ["Iris blueness", -2.5, 3.2],
      greenness: ["Iris greenness", -2.5, 3],
    },
  },
  beard_style: {
    title: "Beard",
    rank: 7,
    sliders: {
      amount: ["Beard", -2, 4.3],
      moustache: ["Moustache", -2, 3],
      cheeks: ["Sideburns", -1.8, 2],
      stubble: ["Stubble", -1.8, 1.8],
    },
  },
  eyebrow_style: {
    title: "Eyebrows",
    rank: 8,
    reach: [6, 2.5],
    sliders: { density: ["Brow thickness", -2, 3], taper: ["Brow taper", -3, 3] },
  },
  texture: {
    title: "Skin and lips",
    rank: 9,
    reach: [1.8, 1.5],
    sliders: {
      lightness: ["Skin lightness", -3, 1.7],
      warmth: ["Skin warmth", -1.2, 1.6],
      rosiness: ["Rosiness", -1.4, 1.4],
      lipDarkness: ["Lip darkness", -1.5, 3.5],
      lipRedness: ["Lip redness", -2, 3],
      lines: ["Lines", -2, 2.5],
    },
  },
  upper_eyelash_style: { title: "Upper lashes", rank: 10, sliders: { darkness: ["Upper lash darkness", -2.3, 3.2] } },
  lower_eyelash_style: { title: "Lower lashes", rank: 11, sliders: { darkness: ["Lower lash darkness", -2, 3.5] } },
};

export const featuresModule: EditModule = {
  factors: FACTORS,
  sections: [
    { title: "Eye colour", rank: 5, factors: ["eye_colour"], looks: { label: "Eye colours", list: EYE_COLOURS } },
    { title: "Beard", rank: 7, factors: ["beard_style"], closed: true, looks: { label: "Beards", list: BEARDS } },
    {
      title: "Eyebrows",
      rank: 8,
      factors: ["eyebrow_style"],
      closed: true,
      looks: { label: "Brow shapes", list: BROWS },
    },
  ],
  guides: (_, changed) => ({ features: ofFactors(changed, ...Object.keys(FACTORS)) }),
  obstacle: (id, { missing }) =>
    reasonFor(
      missing,
      /^(beard_style|texture\.lip)/.test(id) && "mouth",
      /^eye_colour|eyelash/.test(id) && "eyes",
      /(blueness|greenness|warmth|rosiness|Redness)$/.test(id) && "colour",
    ),
  inPhoto({ aligned, start, registration }) {
    const bristles = lazy(() => drawBristles(aligned.mesh, scaleOf(aligned.toPhoto)));
    const gains = memoize(({ frame, changed }: GuideFrame) => {
      const growing = smoothstep(0, 0.6, (changed[BEARD] ?? start[BEARD]) - start[BEARD]);
      return featureGains(registration(), frame, strengthsOf(start, changed, 0.4), growing, bristles);
    });
    return { masks: [registration, bristles], layers: (_, { features }) => ({ gains: features && gains(features) }) };
  },
};
