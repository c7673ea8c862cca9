import { type Face, type Work, selectedFace } from "../document/work";
import type { Theta } from "../confignet/parameters";
import type { Scene, SceneFace } from "../render/scene";

export const sceneFace = ({ id, origin, start, refinement }: Face, changed: Theta = {}): SceneFace => ({
  key: refinement ? `${id}/refined` : id,
  origin: refinement ? { ...origin, z: refinement.z } : origin,
  start,
  changed,
  refinement,
});

export function sceneOf(work: Work, generatorView = false): Scene {
  const { faces, edits, photo } = work;
  const selected = sceneFace(selectedFace(work), edits.faces[edits.selected]);
  if (!photo || generatorView) return { faces: [selected], tone: edits.tone };
  const others = Object.entries(edits.faces).flatMap(([key, changed = {}]) => {
    const face = faces[Number(key)];
    return face && Number(key) !== edits.selected && Object.keys(changed).length ? [sceneFace(face, changed)] : [];
  });
  return { photoId: photo.id, faces: [selected, ...others], tone: edits.tone };
}

export const unedited = (work: Work): Work => ({
  ...work,
  edits: { faces: {}, tone: {}, selected: work.edits.selected },
});
