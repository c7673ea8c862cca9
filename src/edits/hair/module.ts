import { smoothstep } from "../../base/maths";
import { lazy, memoize } from "../../base/memo";
import { ofFactors } from "../../confignet/parameters";
import type { EditModule, GuideFrame } from "../module";
import { measureDye } from "./dye";
import { HAIR_COLOURS } from "./looks";
import { findHair } from "./matte";

export const hairModule: EditModule = {
  factors: {
    hair_colour: {
      title: "Hair colour",
      rank: 3,
      sliders: { melanin: ["Darkness", 0.05, 1], greyness: ["Greyness", 0.15, 0.72], redness: ["Redness", 0.24, 0.62] },
    },
  },
  sections: [
    { title: "Hair colour", rank: 3, factors: ["hair_colour"], looks: { label: "Hair colours", list: HAIR_COLOURS } },
  ],
  guides: (_, changed) => ({ hair: ofFactors(changed, "hair_colour") }),
  inPhoto({ aligned, start, base, head, reach }) {
    const matte = lazy(() => findHair(aligned, head(), reach(), smoothstep(0.3, 1.2, start["beard_style.amount"])));
    const dye = memoize(({ frame }: GuideFrame) => {
      const hair = matte();
      return hair && { matte: hair.field, dye: measureDye(hair, base.frame, frame) };
    });
    return { masks: [matte], layers: (_, { hair }) => ({ hair: hair && dye(hair) }) };
  },
};
