// Runs the edit modules on one face of a photo.
import { uniq } from "es-toolkit";
import type { Field } from "../base/field";
import { memoizeWeakly } from "../base/memo";
import { transformMesh } from "../base/geometry";
import type { Mesh } from "../base/mesh";
import { type Theta, isEmpty } from "../confignet/parameters";
import { type Inpainted, type Inpainting, LastParts } from "./inpainting";
import { type Layers, behindCovers, emptyLayers } from "./layers";
import type { Brushwork, GuideFrames } from "./module";
import { MODULES } from "./modules";
import type { PhotoFace } from "./shared/photo-face";

/** The frames that an edit needs. Each has the other modules' edits left out, so that none disturbs another. */
export const guidesFor = (start: Theta, changed: Theta): [string, Theta][] =>
  MODULES.flatMap(({ guides }) => Object.entries(guides?.(start, changed) ?? {})).filter(
    ([, changes]) => !isEmpty(changes),
  );

export function createCompositor(face: PhotoFace) {
  const { aligned } = face;
  const edits = MODULES.flatMap(({ inPhoto }) => inPhoto?.(face) ?? []);
  const shown = memoizeWeakly((part: Field) => behindCovers(part, face.covers()));
  // A drag of another control must not sketch these again.
  const previews = new LastParts();
  function preview(inpainting: Inpainting): Field[] {
    const known = previews.find(inpainting);
    if (known) return known;
    const { picture, parts } = inpainting.sketch(true);
    return previews.keep(inpainting, parts(picture));
  }
  return {
    missing: face.missing,

    /** Does ahead of time what the first drag would otherwise wait for, a step at a time. */
    preparations: [face.head, ...uniq(edits.flatMap(({ masks = [] }) => masks))],

    /** Where an edit takes the face's landmarks, in the photo. */
    landmarks: (changed: Theta): Mesh =>
      transformMesh(
        edits.reduce((mesh, edit) => edit.moveLandmarks?.(mesh, changed) ?? mesh, aligned.mesh),
        aligned.toPhoto,
      ),

    inpaintings: (changed: Theta): Inpainting[] => edits.flatMap((edit) => edit.inpaintings?.(changed) ?? []),

    /** An inpainting that is not in `drawn` shows as its sketch. */
    layers(changed: Theta, frames: GuideFrames, brush: Brushwork = {}, drawn: Inpainted = {}): Layers {
      const { saturation, tint } = face.scene();
      let all: Layers = { ...emptyLayers(aligned.toPhoto), grain: aligned.grain, saturation, tint };
      let { mesh } = aligned;
      for (const edit of edits) {
        const inpainted = edit.inpaintings?.(changed).flatMap((each) => drawn[each.name] ?? preview(each)) ?? [];
        all.parts.push(...inpainted.map(shown));
        const {
          parts = [],
          gains = [],
          patches = [],
          tints = [],
          ...single
        } = edit.layers(changed, frames, mesh, brush);
        all = { ...all, ...single, parts: [...all.parts, ...parts.map(shown)], gains: [...all.gains, ...gains] };
        all = { ...all, patches: [...all.patches, ...patches], tints: [...all.tints, ...tints] };
        mesh = edit.moveLandmarks?.(mesh, changed) ?? mesh;
      }
      return all;
    },
  };
}

export type Compositor = ReturnType<typeof createCompositor>;
