import { isEqual, mapValues, pick, uniqBy } from "es-toolkit";
import { checkpointFor } from "../base/checkpoint";
import { mix, range, smoothstep } from "../base/maths";
import type { Theta } from "../confignet/parameters";
import { type Face, type Work, type WorkPhoto, selectedFace, thetaOf } from "../document/work";
import { type AnimationFormat, FRAMES_A_SECOND } from "../image/formats";
import type { Scene } from "../render/scene";
import type { Core } from "./core";
import { sceneFace, sceneOf } from "./scenes";

const mixTheta = (from: Theta, to: Theta, share: number): Theta =>
  mapValues(from, (value, id) => mix(value, to[id], share));

const mixLists = (from: number[], to: number[], share: number): number[] =>
  from.map((value, i) => mix(value, to[i], share));

/** The changes at `share` of the way between two sets of changes from one start. */
const mixChanged = (start: Theta, from: Theta = {}, to: Theta = {}, share: number): Theta =>
  pick(mixTheta({ ...start, ...from }, { ...start, ...to }, share), Object.keys({ ...from, ...to }));

/** A state's version of a face. Each opening of a photo encodes a face to the same origin. */
const versionOf = ({ faces }: Work, { origin }: Face): Face | undefined =>
  faces.find((face) => isEqual(face?.origin, origin));

/** One work with every face that any of these states of a photo has read. */
function unite(states: Work[], photo: WorkPhoto): Work {
  const read = states
    .toReversed()
    .flatMap((state) =>
      state.faces.flatMap((face, i) => (face && state.photo ? [{ face, mesh: state.photo.meshes[i] }] : [])),
    );
  const all = uniqBy(read, ({ face }) => String(face.origin.z));
  return {
    ...states[0],
    photo: { ...photo, meshes: all.map(({ mesh }) => mesh) },
    faces: all.map(({ face }) => face),
    selected: 0,
  };
}

function photoBetween(united: Work, from: Work, to: Work, share: number): Scene {
  const faces = united.faces.map(
    (face) =>
      face && {
        ...face,
        changed: mixChanged(face.start, versionOf(from, face)?.changed, versionOf(to, face)?.changed, share),
      },
  );
  return sceneOf({ ...united, faces, picture: mixChanged(selectedFace(from).start, from.picture, to.picture, share) });
}

/** In the generator's picture, which alone can show one face becoming another. */
function generatedBetween(from: Work, to: Work, share: number): Scene {
  const [a, b] = [from, to].map(selectedFace);
  const picture = mixChanged(a.start, from.picture, to.picture, share);
  if (isEqual(a.origin, b.origin))
    return { faces: [sceneFace({ ...b, changed: mixChanged(a.start, a.changed, b.changed, share) })], picture };
  const origin = { z: mixLists(a.origin.z, b.origin.z, share), pose: mixLists(a.origin.pose, b.origin.pose, share) };
  const changed = pick(mixTheta(thetaOf(from), thetaOf(to), share), Object.keys({ ...a.changed, ...b.changed }));
  return { faces: [{ key: crypto.randomUUID(), origin, start: mixTheta(a.start, b.start, share), changed }], picture };
}

export const animationLane = (format: AnimationFormat): string => `animate ${format}`;

/** A loop through `states` and back, taking `seconds` from each to the next. States of one photo stay in that photo. */
export function animate(
  { model, session, status, photos, work }: Core,
  states: Work[],
  seconds: number,
  format: AnimationFormat,
): Promise<Blob> {
  return status.runTask(animationLane(format), ({ signal, progress }) => {
    const label = format === "gif" ? "Making the GIF" : "Making the video";
    progress(label, 0);
    const { generatorView, view } = session.getState();
    const [first, open] = [states[0].photo, work().photo];
    const isOpen = first && first.hash === open?.hash;
    const photo =
      states.every((state) => state.photo?.hash === first?.hash) && !(isOpen && generatorView)
        ? isOpen
          ? open
          : first
        : undefined;
    const united = photo && unite(states, photo);
    const steps = Math.round(seconds * FRAMES_A_SECOND);
    const scenes = range((states.length - 1) * steps + 1).map((frame) => {
      const leg = Math.min(states.length - 2, Math.floor(frame / steps));
      const between = [states[leg], states[leg + 1], smoothstep(0, 1, frame / steps - leg)] as const;
      return united ? photoBetween(united, ...between) : generatedBetween(...between);
    });
    const { width = model.manifest.imageSize, height = width } = photo ?? {};
    const rect = (photo && isOpen && view?.rect) || { x: 0, y: 0, width, height };
    const checkpoint = checkpointFor(signal, (done) => progress(label, done));
    return photos.render(united ?? states[0], scenes, (api) => api.animate(scenes, rect, format, checkpoint));
  });
}
