// What the hair's parameters ask of the dye.
import { mapValues } from "es-toolkit";
import { luma } from "../../base/field";
import { mix } from "../../base/maths";
import { type Parameter, type Theta, ofFactors } from "../../confignet/parameters";
import { symmetricParameter } from "../module";
import { NEUTRAL_SCENE, type SceneColour, inScene } from "../shared/scene-colour";
import { TINT_IDS, fromLogit, hairColour, naturalColour, toLogit } from "./colour";

/** Colours are logits of a share of the scene's white. */
export interface Recipe {
  /** The hair's colour at the face's start, in the picture that is painted on, and when dyed. */
  start: number[];
  from: number[];
  to: number[];
  /** How `to` differs from a natural colour. */
  tint: number[];
  /** What a highlight adds to a lock. */
  highlight: number[];
  /** These run from 0 to 1. */
  strength: number;
  roots: number;
  highlights: number;
  brows: number;
  beard: number;
}

/** Bleach warms hair as it lightens it. */
const HIGHLIGHT = [1.1, 0.92, 0.65];
const STRENGTH = "hair_dye.strength";

function share(name: string, mean: number): Parameter {
  return { ...symmetricParameter("hair_dye", name, 1, 1), min: 0, low: 0, mean };
}

export const DYE_PARAMETERS: Parameter[] = [
  // Pure blue is this far from the natural hair of its lightness.
  ...["red", "green", "blue"].map((name) => symmetricParameter("hair_dye", name, 8, 7)),
  share("strength", 1),
  ...["roots", "highlights", "brows", "beard"].map((name) => share(name, 0)),
];

/** Whether anything is asked that the generator cannot draw. */
export const needsPainting = (changed: Theta): boolean =>
  Object.keys(ofFactors(changed, "hair_dye")).some((id) => id !== STRENGTH);

/** The natural colour's changes, at the dye's strength. */
export function weakened(start: Theta, changed: Theta): Theta {
  const strength = changed[STRENGTH] as number | undefined;
  const natural = ofFactors(changed, "hair_colour");
  return strength === undefined ? natural : mapValues(natural, (value, id) => mix(start[id], value, strength));
}

/** `shown` is the θ whose natural colour the picture has. */
export function recipeFor(scene: SceneColour, start: Theta, shown: Theta, theta: Theta): Recipe {
  // The painter applies the scene's white.
  const seen = (colour: number[]): number[] =>
    inScene({ ...scene, white: 1, tint: NEUTRAL_SCENE.tint }, colour.map(fromLogit)).map(toLogit);
  return {
    start: seen(naturalColour(start)),
    from: seen(naturalColour(shown)),
    to: seen(hairColour(theta)),
    tint: TINT_IDS.map((id) => theta[id]),
    highlight: HIGHLIGHT.map((value) => mix(luma(HIGHLIGHT), value, scene.saturation)),
    strength: theta[STRENGTH],
    roots: theta["hair_dye.roots"],
    highlights: theta["hair_dye.highlights"],
    brows: theta["hair_dye.brows"],
    beard: theta["hair_dye.beard"],
  };
}
