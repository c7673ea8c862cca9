import { pick } from "es-toolkit";
import { lazy, memoize } from "../../base/memo";
import { linkedDial } from "../dials";
import type { EditModule, GuideFrame } from "../module";
import { strengthsOf } from "../shared/photo-face";
import { reasonFor } from "../shared/traits";
import { skinColour } from "./colour";
import { createHealer } from "./heal";
import { findLines, linesTint } from "./lines";

const COLOUR_IDS = ["texture.lightness", "texture.warmth", "texture.rosiness"];
const LINES = "texture.lines";
const REACH: [number, number] = [1.8, 1.5];
/** How much of their depth the lines lose, or gain, at the slider's reach in a photo. */
const LINE_DEPTH = { softer: 0.8, deeper: 0.7 };

/** The lips' two sliders act through `lips/module.ts`. */
export const skinModule: EditModule = {
  factors: {
    texture: {
      title: "Skin and lips",
      rank: 9,
      reach: REACH,
      sliders: {
        lightness: ["Skin lightness", -3, 1.7],
        warmth: ["Skin warmth", -0.9, 1.4],
        rosiness: ["Rosiness", -0.5, 1.4],
        lipDarkness: ["Lip darkness", -1.5, 3.5],
        lipRedness: ["Lip redness", -2, 3],
        lines: ["Lines", -2, 2.5],
      },
    },
  },
  // Any farther, and skin turns yellow-green, grey or orange.
  reach: () => ({ "texture.warmth": 0.7, "texture.rosiness": 0.65 }),
  sections: [{ title: "Skin", rank: 8.2, factors: ["texture"], closed: true, dials: [linkedDial("Lines", [LINES])] }],
  guides: (_, changed) => ({ skin: pick(changed, COLOUR_IDS) }),
  obstacle: (id, { missing }) =>
    reasonFor(missing, id.startsWith("texture.lip") && "mouth", /(warmth|rosiness|Redness)$/.test(id) && "colour"),
  inPhoto(face) {
    const { start, registration } = face;
    const colour = memoize(({ frame, changed }: GuideFrame) =>
      skinColour(registration(), frame, strengthsOf(start, changed, 0.4).texture ?? 0),
    );
    const found = lazy(() => findLines(face));
    const lines = memoize((value: number) => {
      const share = (value - start[LINES]) / REACH[1];
      return linesTint(found(), share < 0 ? LINE_DEPTH.softer * Math.max(share, -1) : LINE_DEPTH.deeper * share);
    });
    const heal = createHealer(face);
    return {
      masks: [registration],
      layers: (changed, { skin }, _mesh, { spots = [] }) => ({
        patches: heal(spots),
        tints: [...(skin ? [colour(skin)] : []), ...(LINES in changed ? [lines(changed[LINES])] : [])],
      }),
    };
  },
};
