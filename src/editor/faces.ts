// Choosing among the faces of the open photo.
import { createFace } from "../document/work";
import { boxOf, sameFace } from "../vision/box";
import type { Point } from "../base/geometry";
import { checkpointFor } from "../base/checkpoint";
import { drawn } from "./drawing";
import { save } from "../app/autosave";
import { currentWork, doc, loaded } from "./state";
import { runTask } from "./tasks";
import { analysePhoto, attachFace, study } from "./workers";

export function checkFaceIndex(index: number, count: number): void {
  if (!Number.isInteger(index) || index < 0 || index >= count)
    throw new Error(`There is no face ${index}: they are numbered from 0 to ${count - 1}.`);
}

export async function selectFace(index: number): Promise<void> {
  await runTask("face", async ({ signal, progress }) => {
    const { photo, faces } = currentWork();
    checkFaceIndex(index, photo?.meshes.length ?? 1);
    let face = faces[index];
    if (!face && photo) {
      progress("Reading the face");
      const studied = await study(photo, index);
      face = createFace(loaded().model, studied.latent);
      await attachFace(photo, face, studied);
      signal.throwIfAborted();
    }
    doc.endGesture();
    doc.amend((work) => ({
      ...work,
      faces: { [index]: face, ...work.faces },
      edits: { ...work.edits, selected: index },
    }));
  });
  await Promise.all([drawn(), save()]);
}

/** Adds the face that the user points at, if it is not marked already, and selects it. */
export async function pointAtFace(place: Point): Promise<void> {
  const index = await runTask("face", async ({ signal, progress }) => {
    const { photo } = currentWork();
    const checkpoint = checkpointFor(signal, (done) => progress("Looking for the face", done));
    const mesh = photo && (await analysePhoto(photo, (api) => api.findFaceAt(photo.id, place, checkpoint)));
    signal.throwIfAborted();
    if (!photo || !mesh) throw new Error("No face was found at that spot. Point between the eyes.");
    const marked = photo.meshes.findIndex((other) => sameFace(boxOf(other), boxOf(mesh)));
    if (marked >= 0) return marked;
    doc.amend((work) => ({ ...work, photo: { ...photo, meshes: [...photo.meshes, mesh] } }));
    return photo.meshes.length;
  });
  await selectFace(index);
}
