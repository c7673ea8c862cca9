import { lazy, memoize } from "../../base/memo";
import { isEmpty, ofFactors } from "../../confignet/parameters";
import type { EditModule, GuideFrame } from "../module";
import { strengthsOf } from "../shared/photo-face";
import { HAIR_STYLES } from "./looks";
import { createRedrawer } from "./redraw";

export const redrawModule: EditModule = {
  factors: {
    hair_style: { title: "Hair style", rank: 13, numbered: "Style", reach: [2.5, 1] },
    identity: { title: "Identity", rank: 15, numbered: "Trait", reach: [0.4, 0.15] },
  },
  sections: [
    {
      title: "Hair style",
      rank: 6,
      factors: ["hair_style"],
      closed: true,
      looks: { label: "Hair styles", list: HAIR_STYLES },
    },
  ],
  guides(_, changed) {
    const own = ofFactors(changed, "identity", "hair_style");
    // Hair that the photo lacks cannot be dyed there, so it is drawn in its new colour.
    return { redraw: isEmpty(own) ? own : { ...own, ...ofFactors(changed, "hair_colour") } };
  },
  inPhoto({ aligned, start, head, registration }) {
    const redrawer = lazy(() => createRedrawer(registration(), aligned.rgb, head().own));
    const part = memoize(({ frame, changed }: GuideFrame) =>
      redrawer()(
        frame,
        strengthsOf(start, changed, 0.05).identity ?? 0,
        strengthsOf(start, changed, 0.4).hair_style ?? 0,
      ),
    );
    return { layers: (_, { redraw }) => ({ parts: redraw && [part(redraw)] }) };
  },
};
