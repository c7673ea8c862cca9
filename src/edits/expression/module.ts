import { channelsOf, gridOver, resample } from "../../base/field";
import { boundsOf, pointsOf } from "../../base/geometry";
import { EYES, INNER_LIPS, outlineOf } from "../../base/landmarks";
import { mean, range } from "../../base/maths";
import { lazy, memoize } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import { type Theta, filterTheta, isEmpty, ofFactors } from "../../confignet/parameters";
import { frameField } from "../../networks/frame";
import { both, linkedDial } from "../dials";
import type { Layers } from "../layers";
import { type EditModule, type GeneratedEdit, type PhotoEdit, symmetricParameter } from "../module";
import type { Inpainting } from "../inpainting";
import { edgesOf } from "../shared/edges";
import type { PhotoFace } from "../shared/photo-face";
import { NEUTRAL_SCENE } from "../shared/scene-colour";
import { reasonFor } from "../shared/traits";
import { calibrated } from "./calibration";
import { createCreases } from "./creases";
import { EXPRESSION_DIALS } from "./dials";
import type { Expression } from "./expression";
import { fitFarEye } from "./eyes/far-eye";
import { measureEyes } from "./eyes/measure";
import { sketchEye } from "./eyes/sketch";
import { OF_MOUTH, moveLandmarks } from "./landmarks";
import { EXPRESSIONS } from "./looks";
import { measureMouth } from "./mouth/measure";
import { fitLips } from "./mouth/lips";
import { sketchMouth } from "./mouth/sketch";
import { WHITENESS, whitening } from "./mouth/whitening";
import { mostMotion } from "./openings";
import { skinLayer } from "./skin";

const isOfMouth = (id: string): boolean => id === WHITENESS || OF_MOUTH.test(id);

const shapeOf = (changed: Theta): Theta => ofFactors(changed, "expression", "eye_rotation", "head_shape");

function inPhoto(face: PhotoFace): PhotoEdit {
  const { model, skin, start } = face;
  const from = lazy(() => fitFarEye(face, fitLips(face, calibrated(face.aligned.mesh))));
  const eyeballs = lazy(() => measureEyes(face, from()));
  const mouth = lazy(() =>
    measureMouth(
      face,
      from(),
      range(3).map((c) => mean(eyeballs().map(({ white }) => white[c]))),
    ),
  );
  const creases = lazy(() => createCreases(face, from()));
  const landmarks = memoize((shape: Theta): Mesh => moveLandmarks(model, skin.template, from(), start, shape));
  const layers = memoize((shape: Theta): Pick<Layers, "skin" | "gains"> => {
    const theta = { ...start, ...shape };
    return { skin: skinLayer(face, theta, from(), landmarks(shape)), gains: creases()(theta) };
  });

  function inpaintings(changed: Theta): Inpainting[] {
    const shape = shapeOf(changed);
    const expression = (): Expression => ({
      face,
      theta: { ...start, ...changed },
      from: from(),
      to: landmarks(shape),
      sharpness: Math.max(...eyeballs().map(({ sharpness }) => sharpness)),
      skin: layers(shape).skin,
    });
    const moves = (points: number[]): boolean => !isEmpty(shape) && mostMotion(from(), landmarks(shape), points) > 0;
    const found = EYES.flatMap((eye, i): Inpainting[] =>
      moves([...outlineOf(eye), ...eye.iris])
        ? [
            {
              name: `eye${eye.side}`,
              changed: { ...shape, ...ofFactors(changed, "eye_colour") },
              sketch: (preview) => sketchEye(expression(), eye, eyeballs()[i], preview),
            },
          ]
        : [],
    );
    if (changed[WHITENESS] || moves(outlineOf(INNER_LIPS)))
      found.push({
        name: "mouth",
        changed: filterTheta(changed, (id) => isOfMouth(id) || id.startsWith("head_shape")),
        sketch: (preview) => sketchMouth(expression(), mouth(), preview),
      });
    return found;
  }

  return {
    masks: [eyeballs, mouth, () => layers(both("mouthSmile", 0.5))],
    moveLandmarks: (mesh, changed) => {
      if (isEmpty(shapeOf(changed))) return mesh;
      const [before, after] = [from(), landmarks(shapeOf(changed))];
      return mesh.map((value, at) => value + after[at] - before[at]);
    },
    layers: (changed) => (isEmpty(shapeOf(changed)) ? {} : layers(shapeOf(changed))),
    inpaintings,
  };
}

const ON_GENERATED: GeneratedEdit = {
  drawn: (changed) => changed,
  readsFrame: (changed) => Boolean(changed[WHITENESS]),
  layers(changed, { frame, mesh }) {
    const grid = gridOver(boundsOf(pointsOf(mesh, outlineOf(INNER_LIPS)), 2), 1);
    const picture = channelsOf(resample(frameField(frame), grid), 0, 3);
    return { parts: whitening(picture, edgesOf(mesh, INNER_LIPS), changed, NEUTRAL_SCENE) };
  },
};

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
    teeth: { title: "Teeth", rank: 9.5, sliders: { whiteness: ["White teeth", 0, 1] } },
    head_shape: { title: "Head shape", rank: 14, numbered: "Shape", reach: [3, 2] },
  },
  parameters: [{ ...symmetricParameter("teeth", "whiteness", 1, 1), min: 0, low: 0 }],
  sections: [
    {
      title: "Expression",
      rank: 1,
      factors: ["expression"],
      looks: { label: "Expressions", list: EXPRESSIONS },
      dials: EXPRESSION_DIALS,
    },
    { title: "Teeth", rank: 1.5, factors: ["teeth"], dials: [linkedDial("White teeth", [WHITENESS])] },
  ],
  inPhoto,
  onGenerated: () => ON_GENERATED,
  obstacle: (id, { missing }) =>
    reasonFor(missing, isOfMouth(id) && "mouth", /^(expression\.eye|eye_rotation)/.test(id) && "eyes"),
};
