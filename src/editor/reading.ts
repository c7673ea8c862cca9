// From a file to a photo, and from a photo to its faces.
import { checkpointFor } from "../base/checkpoint";
import { type Checkpoint, sha256 } from "../base/download";
import type { Point } from "../base/geometry";
import { type Face, type Work, type WorkPhoto, checkFaceIndex, createFace } from "../document/work";
import { alignment } from "../vision/align";
import type { Core } from "./core";
import type { TaskContext } from "./status";

/** For steps that nobody watches or cancels. */
export const UNWATCHED: TaskContext = { signal: new AbortController().signal, progress: () => undefined };

export const noFaceError = (place?: Point): Error =>
  new Error(place ? "No face was found at that spot. Point between the eyes." : "No face was found in this photo.");

/**
 * Decodes a file and finds its faces, or the one at `place`. The photo stays in the workers while `use` runs. `notice`
 * says if it had to be scaled down.
 */
export function withPhoto<T>(
  { photos }: Core,
  picked: Blob,
  { signal, progress }: TaskContext,
  use: (photo: WorkPhoto, notice?: string) => Promise<T>,
  place?: Point,
): Promise<T> {
  const source = { id: crypto.randomUUID(), file: picked };
  const follow = (label: string): Checkpoint => checkpointFor(signal, (done) => progress(label, done));
  return photos.holding(source.id, async () => {
    if (!(picked instanceof Blob)) throw new Error("A photo must be given as a File or a Blob.");
    progress("Opening the photo");
    const { width, height, notice } = await photos.decode(source, follow("Downloading the photo tools"));
    const label = place ? "Looking for the face" : "Looking for faces";
    const finding = photos.analyse(source, (api) => api.findFaces(source.id, place, follow(label)));
    // A picked file is only a path, and the work must outlive changes to it.
    const copying = picked
      .arrayBuffer()
      .then(async (bytes) => ({ file: new Blob([bytes], { type: picked.type }), hash: await sha256(bytes) }));
    const [meshes, copy] = await Promise.all([finding, copying]);
    progress("Reading the face");
    return use({ id: source.id, ...copy, width, height, meshes }, notice);
  });
}

export async function readFace({ model, photos }: Core, photo: WorkPhoto, index: number): Promise<Face> {
  if (!photo.meshes.length) throw noFaceError();
  checkFaceIndex(index, photo.meshes.length);
  return createFace(model, (await photos.analyseFace(photo, index)).latent);
}

/** How far a work's selected head leans before any edit. Aligning a photo's face takes this out of its θ. */
export function tiltOf({ photo, selected }: Work): number {
  if (!photo) return 0;
  const { a, b } = alignment(photo.meshes[selected]);
  return Math.atan2(b, a);
}
