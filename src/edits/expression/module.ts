import { EYES } from "../../base/landmarks";
import { memoize } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import { type Theta, filterTheta, isEmpty, ofFactors } from "../../confignet/parameters";
import { changesForSide } from "../../confignet/sides";
import type { Layers } from "../layers";
import { isClosing } from "../lids/lids";
import type { EditModule, GuideFrame, PhotoEdit } from "../module";
import type { Drawing, PhotoFace } from "../shared/photo-face";
import { reasonFor } from "../shared/traits";
import { EXPRESSION_DIALS } from "./dials";
import { moveDrawnLandmarks, moveLandmarks } from "./landmarks";
import { EXPRESSIONS } from "./looks";
import { eyeLayer, mouthLayer } from "./openings";
import { type Expression, skinLayer } from "./skin";

/** Closing lids are a module of their own, which needs neither the mesh nor the generator. */
const shapeChangesOf = (start: Theta, changed: Theta): Theta =>
  filterTheta(ofFactors(changed, "expression", "eye_rotation", "head_shape"), (id) => !isClosing(id, start, changed));

function inPhoto({ model, skin, aligned, start, base, head }: PhotoFace): PhotoEdit {
  const landmarks = memoize((changed: Theta): Mesh =>
    moveLandmarks(model, skin.template, aligned.mesh, start, changed),
  );
  const layers = memoize((changed: Theta, right?: GuideFrame, left?: GuideFrame): Partial<Layers> => {
    const drawing = (guide?: GuideFrame): Drawing =>
      guide
        ? { frame: guide.frame, mesh: moveDrawnLandmarks(model, skin.template, base.mesh, start, guide.changed) }
        : base;
    const first = drawing(right);
    const drawn: Expression["drawn"] = [first, left === right ? first : drawing(left)];
    const expression: Expression = {
      skin,
      head: head(),
      rgb: aligned.rgb,
      from: aligned.mesh,
      to: landmarks(changed),
      base,
      drawn,
    };
    const parts = [...EYES.map((eye, i) => eyeLayer(expression, eye, drawn[i])), mouthLayer(expression)];
    return { skin: skinLayer(expression), parts: parts.filter((part) => part !== undefined) };
  });
  return {
    moveLandmarks: (_, changed) => landmarks(shapeChangesOf(start, changed)),
    layers(changed, { right, left }) {
      const shape = shapeChangesOf(start, changed);
      return isEmpty(shape) ? {} : layers(shape, right, left);
    },
  };
}

export const expressionModule: EditModule = {
  factors: {
    expression: {
      title: "Expression",
      rank: 2,
      sliders: {
        mouthSmile: ["Smile", 0, 1],
        mouthUpperUp: ["Upper lip up", 0, 0.85],
        jawOpen: ["Jaw open", 0, 0.5],
        mouthLowerDown: ["Lower lip down", 0, 0.7],
        eyeBlink: ["Blink", 0, 0.95],
        eyeSquint: ["Squint", 0, 0.9],
        eyeWide: ["Eyes wide", 0, 0.3],
        browInnerUp: ["Inner brows up", 0, 0.85],
        browOuterUp: ["Outer brow up", 0, 0.55],
        browDown: ["Brow down", 0, 0.9],
        mouthFrown: ["Mouth corner down", 0, 0.35],
        mouthPucker: ["Pucker", 0, 1],
        mouthFunnel: ["Lips forward", 0, 0.25],
        mouthPress: ["Lips pressed", 0, 0.6],
        mouthStretch: ["Mouth stretched", 0, 0.55],
        mouthDimple: ["Dimple", 0, 0.18],
        mouthRollUpper: ["Upper lip tucked in", 0, 0.3],
        mouthRollLower: ["Lower lip tucked in", 0, 0.5],
        mouthShrugUpper: ["Upper lip pushed up", 0, 0.35],
        mouthShrugLower: ["Chin pushed up", 0, 0.8],
        mouthLeft: ["Mouth to their left", 0, 0.3],
        mouthRight: ["Mouth to their right", 0, 0.3],
      },
    },
    eye_rotation: {
      title: "Gaze",
      rank: 5,
      reach: [8, 3],
      sliders: { horizontal: ["Look sideways", -3.5, 3.5], vertical: ["Look up", -3.5, 3] },
    },
    head_shape: { title: "Head shape", rank: 14, numbered: "Shape", reach: [3, 2] },
  },
  sections: [
    {
      title: "Expression",
      rank: 1,
      factors: ["expression"],
      looks: { label: "Expressions", list: EXPRESSIONS },
      dials: EXPRESSION_DIALS,
    },
  ],
  guides(start, changed) {
    const shape = shapeChangesOf(start, changed);
    return { right: changesForSide(start, shape, "Right"), left: changesForSide(start, shape, "Left") };
  },
  inPhoto,
  obstacle: (id, { missing }) =>
    reasonFor(
      missing,
      /^expression\.(mouth|jaw)/.test(id) && "mouth",
      /^(expression\.eye|eye_rotation)/.test(id) && "eyes",
    ),
};
