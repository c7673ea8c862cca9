import { isEqual } from "es-toolkit";
import memoizeOne from "memoize-one";
import { invert } from "../../base/geometry";
import { lazy, memoize } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import { type Theta, isEmpty, ofFactors } from "../../confignet/parameters";
import type { Frame } from "../../networks/frame";
import { linkedDial } from "../dials";
import type { EditModule } from "../module";
import { NEUTRAL_SCENE } from "../shared/scene-colour";
import { reasonFor } from "../shared/traits";
import { type Stroke, paintStrokes } from "./brush";
import { fromLogit, hairColour, valuesForColour, TINT_IDS } from "./colour";
import { maskLayer, measureDye } from "./dye";
import type { Followers } from "./facial-hair";
import type { HairLayer } from "./layer";
import { HAIR_COLOURS } from "./looks";
import { type HairMatte, findHair } from "./matte";
import { DYE_PARAMETERS, type Recipe, needsPainting, recipeFor, weakened } from "./recipe";
import { generatedSource, photoSource } from "./source";

const FACTORS = ["hair_colour", "hair_dye"];
const DYE_DIALS = {
  strength: "Dye strength",
  roots: "Dark roots",
  highlights: "Highlights",
  brows: "Brows follow",
  beard: "Beard follows",
};
const NO_FOLLOWERS: Followers = { brows: false, beard: false };

const followersOf = ({ brows, beard }: Recipe): Followers => ({ brows: brows > 0, beard: beard > 0 });

const layerOf = (hair: HairMatte | undefined, recipe: Recipe): HairLayer | undefined =>
  hair && { matte: hair.field, texture: hair.texture(), dye: measureDye(hair, recipe) };

export const hairModule: EditModule = {
  factors: {
    hair_colour: {
      title: "Hair colour",
      rank: 3,
      sliders: { melanin: ["Darkness", 0.05, 1], greyness: ["Greyness", 0.15, 0.72], redness: ["Redness", 0.24, 0.62] },
    },
    hair_dye: {
      title: "Hair dye",
      rank: 4.5,
      sliders: {
        red: ["Red tint"],
        green: ["Green tint"],
        blue: ["Blue tint"],
        ...Object.fromEntries(Object.entries(DYE_DIALS).map(([name, label]) => [name, [label]])),
      },
    },
  },
  parameters: DYE_PARAMETERS,
  obstacle: (id, { missing }) => reasonFor(missing, "hair", TINT_IDS.includes(id) && "colour"),
  sections: [
    {
      title: "Hair colour",
      rank: 3,
      factors: FACTORS,
      looks: { label: "Hair colours", list: HAIR_COLOURS },
      picker: {
        label: "Any hair colour",
        read: (theta) => hairColour(theta).map(fromLogit),
        write: (_, colour) => valuesForColour(colour),
      },
      dials: Object.entries(DYE_DIALS).map(([name, label]) => linkedDial(label, [`hair_dye.${name}`])),
    },
  ],

  inPhoto({ aligned, start, classes, scene }) {
    const source = lazy(() => photoSource(aligned, classes(), scene()));
    // Strokes arrive as a new copy with every scene.
    const matte = memoizeOne(
      (strokes: Stroke[], followers: Followers) =>
        findHair(
          source(),
          followers,
          strokes.length ? paintStrokes(source().own, strokes, invert(aligned.toPhoto)) : undefined,
        ),
      isEqual,
    );
    const dyed = memoizeOne((changed: Theta, strokes: Stroke[]) => {
      const recipe = recipeFor(scene(), start, start, { ...start, ...changed });
      return layerOf(matte(strokes, followersOf(recipe)), recipe);
    }, isEqual);
    return {
      masks: [scene, source, () => matte([], NO_FOLLOWERS), () => matte([], NO_FOLLOWERS)?.texture()],
      layers(changed, _frames, _mesh, { strokes = [], tinted }) {
        if (tinted) {
          const hair = matte(strokes, NO_FOLLOWERS);
          return { hair: hair && maskLayer(hair) };
        }
        const own = ofFactors(changed, ...FACTORS);
        return isEmpty(own) ? {} : { hair: dyed(own, strokes) };
      },
    };
  },

  onGenerated(start) {
    const matte = memoize((frame: Frame, mesh: Mesh, followers: Followers, beard: number) =>
      findHair(generatedSource({ frame, mesh }, beard), followers),
    );
    return {
      drawn: (changed) => ({ ...changed, ...weakened(start, changed) }),
      readsFrame: needsPainting,
      layers(changed, { frame, mesh }) {
        const theta = { ...start, ...changed, ...weakened(start, changed) };
        const recipe = recipeFor(NEUTRAL_SCENE, start, theta, theta);
        return { hair: layerOf(matte(frame, mesh, followersOf(recipe), theta["beard_style.amount"]), recipe) };
      },
    };
  },
};
