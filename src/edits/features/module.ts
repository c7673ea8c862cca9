import { memoize } from "../../base/memo";
import { ofFactors } from "../../confignet/parameters";
import type { EditModule, FactorSpec, GuideFrame } from "../module";
import { strengthsOf } from "../shared/photo-face";
import { reasonFor } from "../shared/traits";
import { featureGains } from "./gains";
import { BROWS, EYE_COLOURS } from "./looks";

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
  eyebrow_style: {
    title: "Eyebrows",
    rank: 8,
    reach: [6, 2.5],
    sliders: { density: ["Brow thickness", -2, 3], taper: ["Brow taper", -3, 3] },
  },
  upper_eyelash_style: { title: "Upper lashes", rank: 10, sliders: { darkness: ["Upper lash darkness", -2.3, 3.2] } },
  lower_eyelash_style: { title: "Lower lashes", rank: 11, sliders: { darkness: ["Lower lash darkness", -2, 3.5] } },
};

export const featuresModule: EditModule = {
  factors: FACTORS,
  sections: [
    { title: "Eye colour", rank: 5, factors: ["eye_colour"], looks: { label: "Eye colours", list: EYE_COLOURS } },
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
    reasonFor(missing, /^eye_colour|eyelash/.test(id) && "eyes", /(blueness|greenness)$/.test(id) && "colour"),
  inPhoto({ start, registration }) {
    const gains = memoize(({ frame, changed }: GuideFrame) =>
      featureGains(registration(), frame, strengthsOf(start, changed, 0.4)),
    );
    return { masks: [registration], layers: (_, { features }) => ({ gains: features && gains(features) }) };
  },
};
