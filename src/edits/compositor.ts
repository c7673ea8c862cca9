import { FRAME_RECT, type Field, gridOver, scalarField } from "../base/field";
import { scaleOf, transformMesh } from "../base/geometry";
import { EYES } from "../base/landmarks";
import { mix, smoothstep } from "../base/maths";
import { lazy, memoize } from "../base/memo";
import type { Mesh } from "../base/mesh";
import type { Model } from "../confignet/model";
import { type Theta, factorOf, filterTheta } from "../confignet/parameters";
import { changesForSide } from "../confignet/sides";
import type { Frame } from "../networks/frame";
import type { AlignedFace } from "../vision/aligned-face";
import { moveDrawnLandmarks, moveLandmarks } from "./expression/landmarks";
import { eyeLayer, mouthLayer } from "./expression/openings";
import { type Drawing, type Expression, skinLayer } from "./expression/skin";
import { drawBristles, featureGains } from "./features/gains";
import { measureDye } from "./hair/dye";
import { findHair } from "./hair/matte";
import type { Layers } from "./layers";
import { closingOf, isClosing, lidLayers } from "./lids/lids";
import { lightGain } from "./light/gain";
import { buildRelief, headPivot, outlineDepth, poseLayer, turning } from "./pose/relief";
import { createRedrawer } from "./redraw/redraw";
import { colourReach, locateHead } from "./shared/head";
import type { Registration } from "./shared/registration";
import { type SkinMesh, flowsBetween, withRings } from "./shared/skin-mesh";

/** Each of these takes its own generated frame, with the others' edits left out, so that none disturbs another. */
export type Guide = "right" | "left" | "light" | "features" | "hair" | "redraw";

const FACTORS = {
  shape: ["expression", "eye_rotation", "head_shape"],
  light: ["illumination"],
  features: ["beard_style", "eyebrow_style", "eye_colour", "texture", "upper_eyelash_style", "lower_eyelash_style"],
  hair: ["hair_colour"],
  redraw: ["identity", "hair_style"],
};

const BEARD = "beard_style.amount";

/** A frame, and the changes from the face's start that it shows. */
export interface GuideFrame {
  changed: Theta;
  frame: Frame;
}

const changesOf = (changed: Theta, group: keyof typeof FACTORS): Theta =>
  filterTheta(changed, (id) => FACTORS[group].includes(factorOf(id)));

/** Closing lids are layers of their own, which need neither the mesh nor the generator. */
const shapeChangesOf = (start: Theta, changed: Theta): Theta =>
  filterTheta(changesOf(changed, "shape"), (id) => !isClosing(id, start, changed));

/** How far each factor is in play: 1 once any of its parameters has moved by `full`. */
function strengthsOf(start: Theta, changed: Theta, full: number): Record<string, number> {
  const strengths: Record<string, number> = {};
  for (const [id, value] of Object.entries(changed))
    strengths[factorOf(id)] = Math.max(strengths[factorOf(id)] ?? 0, smoothstep(0, full, Math.abs(value - start[id])));
  return strengths;
}

/** The frames that an edit needs. A turn needs none. */
export function guidesFor(start: Theta, changed: Theta): [Guide, Theta][] {
  const shape = shapeChangesOf(start, changed);
  const redraw = changesOf(changed, "redraw");
  const guides: [Guide, Theta][] = [
    ["right", changesForSide(start, shape, "Right")],
    ["left", changesForSide(start, shape, "Left")],
    ...(["light", "features", "hair"] as const).map((guide): [Guide, Theta] => [guide, changesOf(changed, guide)]),
    // Hair that the photo lacks cannot be dyed there, so it is drawn in its new colour.
    ["redraw", Object.keys(redraw).length ? { ...redraw, ...changesOf(changed, "hair") } : {}],
  ];
  return guides.filter(([, changes]) => Object.keys(changes).length);
}

/**
 * Turns one photographed face's edits into layers. `base` is its unedited redrawing. Each layer is remembered, so a
 * drag works out only the one that it changes.
 */
export function createCompositor(model: Model, skin: SkinMesh, aligned: AlignedFace, start: Theta, base: Drawing) {
  const startPose = [start["pose.yaw"], start["pose.pitch"]];
  const head = lazy(() => locateHead(skin, aligned, base.frame));
  const relief = lazy(() => buildRelief(head(), aligned.mesh));
  const reach = lazy(() => colourReach(head()));
  const hair = lazy(() => findHair(aligned, head(), reach(), smoothstep(0.3, 1.2, start[BEARD])));
  const bristles = lazy(() => drawBristles(aligned.mesh, scaleOf(aligned.toPhoto)));
  const registration = lazy((): Registration => ({
    base: base.frame,
    mesh: aligned.mesh,
    toBase: flowsBetween(skin, gridOver(FRAME_RECT, 2), withRings(aligned.mesh), [withRings(base.mesh, aligned.mesh)]),
    reach: scalarField(reach(), (_x, _y, cell) => reach().data[cell] * head().head.data[cell]),
  }));

  const pose = memoize((yaw: number, pitch: number, roll: number) =>
    poseLayer(relief(), startPose, [yaw, pitch], roll),
  );
  const landmarks = memoize((changed: Theta): Mesh =>
    moveLandmarks(model, skin.template, aligned.mesh, start, changed),
  );
  const shape = memoize((changed: Theta, right?: GuideFrame, left?: GuideFrame) => {
    const drawing = (guidance?: GuideFrame): Drawing =>
      guidance
        ? { frame: guidance.frame, mesh: moveDrawnLandmarks(model, skin.template, base.mesh, start, guidance.changed) }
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
    return {
      skin: skinLayer(expression),
      parts: [...EYES.map((eye, i) => eyeLayer(expression, eye, drawn[i])), mouthLayer(expression)],
    };
  });
  const lids = EYES.map((eye) =>
    memoize((to: Mesh, closing: number) => lidLayers(aligned.rgb, aligned.mesh, to, eye, closing)),
  );
  const light = memoize(({ frame }: GuideFrame) => lightGain(registration(), frame));
  const features = memoize(({ frame, changed }: GuideFrame) => {
    const growing = smoothstep(0, 0.6, (changed[BEARD] ?? start[BEARD]) - start[BEARD]);
    return featureGains(registration(), frame, strengthsOf(start, changed, 0.4), growing, bristles);
  });
  const dye = memoize(({ frame }: GuideFrame) => {
    const matte = hair();
    return matte && { field: matte.field, dye: measureDye(matte, base.frame, frame) };
  });
  const redrawer = lazy(() => createRedrawer(registration(), aligned.rgb, head().own));
  const redraw = memoize(({ frame, changed }: GuideFrame) =>
    redrawer()(
      frame,
      strengthsOf(start, changed, 0.05).identity ?? 0,
      strengthsOf(start, changed, 0.4).hair_style ?? 0,
    ),
  );
  const present = (fields: (Field | undefined)[]): Field[] => fields.filter((field) => field !== undefined);

  return {
    /** Does ahead of time what the first drag would otherwise wait for, a step at a time. */
    preparations: [head, relief, registration, hair, bristles] as (() => unknown)[],

    /** Where an edit takes the face's landmarks, in the photo. */
    landmarks(changed: Theta): Mesh {
      const { "pose.yaw": yaw, "pose.pitch": pitch, "pose.roll": roll } = { ...start, ...changed };
      const turn = turning(headPivot(aligned.mesh), startPose, [yaw, pitch], roll);
      const mesh = landmarks(shapeChangesOf(start, changed)).slice();
      for (const eye of EYES) {
        eye.upper.forEach(
          (point, i) =>
            (mesh[3 * point + 1] = mix(
              mesh[3 * point + 1],
              mesh[3 * eye.lower[i] + 1],
              closingOf(eye, start, changed),
            )),
        );
      }
      const outline = outlineDepth(aligned.mesh);
      for (let at = 0; at < mesh.length; at += 3)
        mesh.set(turn(mesh[at], mesh[at + 1], Math.max(0, outline - mesh[at + 2])), at);
      return transformMesh(mesh, aligned.toPhoto);
    },

    /** GuideFrame may be missing or behind `changed`; the layers are then a preview. */
    layers(changed: Theta, guidance: Partial<Record<Guide, GuideFrame>>): Layers {
      const theta = { ...start, ...changed };
      const turned = Object.keys(changed).some((id) => factorOf(id) === "pose");
      const shapeChanges = shapeChangesOf(start, changed);
      const shaped = Object.keys(shapeChanges).length ? shape(shapeChanges, guidance.right, guidance.left) : undefined;
      return {
        toPhoto: aligned.toPhoto,
        grain: aligned.grain,
        pose: turned ? pose(theta["pose.yaw"], theta["pose.pitch"], theta["pose.roll"]) : undefined,
        skin: shaped?.skin,
        parts: present([
          guidance.redraw && redraw(guidance.redraw),
          ...(shaped?.parts ?? []),
          ...EYES.flatMap((eye, i) => lids[i](landmarks(shapeChanges), closingOf(eye, start, changed))),
        ]),
        gains: present([
          guidance.light && light(guidance.light),
          ...(guidance.features ? features(guidance.features) : []),
        ]),
        hair: guidance.hair && dye(guidance.hair),
      };
    },
  };
}

export type Compositor = ReturnType<typeof createCompositor>;
