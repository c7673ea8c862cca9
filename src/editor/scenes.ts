import { type Face, type Work, isFaceEdited, selectedFace } from "../document/work";
import type { Scene, SceneFace } from "../render/scene";

/** Names a face's origin with its weights. */
export const keyOf = ({ id, refinement }: Face): string => (refinement ? `${id}/${refinement.id}` : id);

export function sceneFace(face: Face): SceneFace {
  const { origin, start, changed, refinement, hairStrokes: strokes, spots } = face;
  return {
    key: keyOf(face),
    origin: refinement ? { ...origin, z: refinement.z } : origin,
    start,
    changed,
    refinement,
    brush: { strokes, spots },
  };
}

export function sceneOf(work: Work, generatorView = false): Scene {
  const { photo, picture } = work;
  const selected = selectedFace(work);
  if (!photo || generatorView) return { faces: [sceneFace(selected)], picture };
  const others = work.faces.flatMap((face) => (face && face !== selected && isFaceEdited(face) ? [face] : []));
  return { photoId: photo.id, faces: [selected, ...others].map(sceneFace), picture };
}

/** The selected face's hair mask, on the photo as it was taken: strokes are placed on the hair before it moves. */
export function withHairMask({ photoId, faces: [face], picture }: Scene): Scene {
  return { photoId, faces: [{ ...face, changed: {}, brush: { ...face.brush, tinted: true } }], picture };
}
