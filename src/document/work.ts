import { clamp } from "../base/maths";
import type { Mesh } from "../base/mesh";
import type { Model } from "../confignet/model";
import { type Theta, factorOf, filterTheta } from "../confignet/parameters";
import { recoverTheta } from "../confignet/recover";
import type { Refinement } from "../confignet/refinement";
import type { Latent } from "../networks/plan";

export interface Face {
  id: string;
  origin: Latent;
  /** The θ recovered from `origin`. */
  start: Theta;
  refinement?: Refinement;
}

export interface WorkPhoto {
  /** New each time that it is opened, so that the workers never free one opening's pixels for another's. */
  id: string;
  /** The id that its file was saved under, if that was in an earlier opening. */
  savedAs?: string;
  file: Blob;
  width: number;
  height: number;
  /** Each face found, largest first; then those that the user pointed at. */
  meshes: Mesh[];
}

/** What undo goes back through. Only parameters that differ from their start are present. */
export interface Edits {
  faces: Partial<Record<number, Theta>>;
  /** Exposure and warmth, which belong to the whole picture. */
  tone: Theta;
  selected: number;
}

/** A photo or a generated face, and all that has been done to it. */
export interface Work {
  /** New each time that it is opened. */
  id: string;
  model: string;
  name: string;
  /** Whether anything in it derives from a photo. */
  personal: boolean;
  photo?: WorkPhoto;
  /** By their place in `photo.meshes`. A face appears here once it has been selected. */
  faces: Partial<Record<number, Face>>;
  edits: Edits;
}

/** A link holds each number of z and the pose as one of `levels` steps. */
export const PRECISION = { levels: 1024, z: 1 / 64, pose: 1 / 512 };

export const levelOf = (value: number, step: number): number =>
  clamp(Math.round(value / step) + PRECISION.levels / 2, 0, PRECISION.levels - 1);

export const valueOf = (level: number, step: number): number => (level - PRECISION.levels / 2) * step;

/** Rounds the latent to a link's precision at once, so that a link draws exactly this face. */
export function createFace(model: Model, { z, pose }: Latent): Face {
  const round = (values: number[], step: number): number[] =>
    values.map((value) => valueOf(levelOf(value, step), step));
  const origin = { z: round(z, PRECISION.z), pose: round(pose, PRECISION.pose) };
  return { id: crypto.randomUUID(), origin, start: recoverTheta(model.encoders, origin) };
}

export const createWork = (model: Model, name: string, face: Face, photo?: WorkPhoto): Work => ({
  id: crypto.randomUUID(),
  model: model.manifest.id,
  name,
  personal: photo !== undefined,
  photo,
  faces: { 0: face },
  edits: { faces: {}, tone: {}, selected: 0 },
});

export function selectedFace({ faces, edits }: Work): Face {
  const face = faces[edits.selected];
  if (!face) throw new Error("No face is selected.");
  return face;
}

/** The selected face's changed parameters, and the picture's. */
export const changesOf = ({ edits }: Work): Theta => ({ ...edits.faces[edits.selected], ...edits.tone });

export const thetaOf = (work: Work): Theta => ({ ...selectedFace(work).start, ...changesOf(work) });

export const isEdited = ({ edits }: Work): boolean =>
  [edits.tone, ...Object.values(edits.faces)].some((theta) => Object.keys(theta ?? {}).length);

/** Sets parameters of the selected face, clipped to their valid range. */
export function withValues(model: Model, work: Work, values: Theta): Work {
  const { start } = selectedFace(work);
  const changed = changesOf(work);
  for (const [id, value] of Object.entries(values)) {
    const parameter = model.parameters.get(id);
    if (!parameter) throw new Error(`There is no parameter named "${id}".`);
    if (!Number.isFinite(value)) throw new Error(`"${id}" must be a finite number.`);
    changed[id] = value === start[id] ? value : clamp(value, parameter.min, parameter.max);
  }
  const part = (ofPicture: boolean): Theta =>
    filterTheta(changed, (id) => changed[id] !== start[id] && (factorOf(id) === "picture") === ofPicture);
  const { faces, selected } = work.edits;
  return { ...work, edits: { selected, faces: { ...faces, [selected]: part(false) }, tone: part(true) } };
}

/** Who the person is. Edits that are passed on never hold these. */
const PERSONAL_FACTORS = ["identity", "head_shape"];

export const withoutIdentity = (theta: Theta): Theta =>
  filterTheta(theta, (id) => !PERSONAL_FACTORS.includes(factorOf(id)));

/** The changes as differences from the start, which is how they carry over to another face. */
export function differencesOf(work: Work): Theta {
  const { start } = selectedFace(work);
  return Object.fromEntries(Object.entries(changesOf(work)).map(([id, value]) => [id, value - start[id]]));
}

/** The values that differences give on a face. Those of parameters that this model lacks are left out. */
export const valuesFrom = ({ start }: Face, differences: Theta): Theta =>
  Object.fromEntries(
    Object.entries(differences).flatMap(([id, difference]) =>
      Object.hasOwn(start, id) ? [[id, start[id] + difference]] : [],
    ),
  );
