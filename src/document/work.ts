import { clamp, range } from "../base/maths";
import type { Mesh } from "../base/mesh";
import type { Model } from "../confignet/model";
import { type Theta, isEmpty } from "../confignet/parameters";
import { recoverTheta } from "../confignet/recover";
import type { Refinement } from "../confignet/refinement";
import { OWN_PARAMETERS } from "../edits/catalogue";
import type { Stroke } from "../edits/hair/brush";
import type { Spot } from "../edits/skin/spots";
import type { Targets } from "../edits/targets";
import type { Latent } from "../networks/plan";

export interface Face {
  id: string;
  origin: Latent;
  /** The θ recovered from `origin`, and the defaults of the parameters that the generator does not read. */
  start: Theta;
  /** The parameters that differ from their start. */
  changed: Theta;
  targets: Targets;
  refinement?: Refinement;
  /** Corrections to its hair's mask. They belong to this photo, so no link or preset holds them. */
  hairStrokes?: Stroke[];
  /** Its healed spots, which belong to this photo too. */
  spots?: Spot[];
}

export interface WorkPhoto {
  /** Names its pixels in the workers. New each time that it is opened. */
  id: string;
  /** The same whenever the same file is opened. */
  hash: string;
  file: Blob;
  width: number;
  height: number;
  /** Each face found, largest first; then those that the user pointed at. */
  meshes: Mesh[];
}

/** A photo or a generated face, and all that has been done to it. It is never changed in place. */
export interface Work {
  /** New each time that it is opened. */
  id: string;
  name: string;
  /** Whether anything in it derives from a photo. */
  personal: boolean;
  photo?: WorkPhoto;
  /** By their place in `photo.meshes`. A face is undefined until it is first selected. */
  faces: (Face | undefined)[];
  selected: number;
  /** The changed parameters that belong to the whole picture. */
  picture: Theta;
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
  return {
    id: crypto.randomUUID(),
    origin,
    start: withDefaults(recoverTheta(model.encoders, origin)),
    changed: {},
    targets: {},
  };
}

/** Adds the modules' own parameters that `theta` lacks. */
export const withDefaults = (theta: Theta): Theta => ({
  ...theta,
  ...Object.fromEntries(OWN_PARAMETERS.map(({ id, mean }) => [id, theta[id] ?? mean])),
});

/** `face` is the one at `selected` among the photo's. */
export const createWork = (name: string, face: Face, photo?: WorkPhoto, selected = 0): Work => ({
  id: crypto.randomUUID(),
  name,
  personal: photo !== undefined,
  photo,
  faces: range(photo?.meshes.length ?? 1).map((index) => (index === selected ? face : undefined)),
  selected,
  picture: {},
});

export function selectedFace({ faces, selected }: Work): Face {
  const face = faces[selected];
  if (!face) throw new Error("No face is selected.");
  return face;
}

/** A face is known by its mesh, as its number changes when another is removed. −1 if the work lacks it. */
export const indexOfFace = ({ photo }: Work, mesh: Mesh): number => photo?.meshes.indexOf(mesh) ?? -1;

export const withFace = (work: Work, index: number, face: Face): Work => ({
  ...work,
  faces: work.faces.with(index, face),
});

export const withSpots = (work: Work, spots: Spot[] | undefined): Work =>
  selectedFace(work).spots === spots ? work : withFace(work, work.selected, { ...selectedFace(work), spots });

/** The selected face's changed parameters, and the picture's. */
export const changedOf = (work: Work): Theta => ({ ...selectedFace(work).changed, ...work.picture });

export const thetaOf = (work: Work): Theta => ({ ...selectedFace(work).start, ...changedOf(work) });

export const isFaceEdited = ({ changed, spots }: Face): boolean => !isEmpty(changed) || spots !== undefined;

export const isEdited = ({ faces, picture }: Work): boolean =>
  !isEmpty(picture) || faces.some((face) => face && isFaceEdited(face));

export const unedited = (work: Work): Work => ({
  ...work,
  faces: work.faces.map((face) => face && { ...face, changed: {}, targets: {}, spots: undefined }),
  picture: {},
});

export function checkFaceIndex(index: number, count: number): void {
  if (!Number.isInteger(index) || index < 0 || index >= count)
    throw new Error(`There is no face ${index}: they are numbered from 0 to ${count - 1}.`);
}
