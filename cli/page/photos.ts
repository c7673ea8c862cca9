// Edits and aligns photos with the editor's own steps, but with no document, screen or saved work.
import { transfer } from "comlink";
import { checkpointFor } from "../../src/base/checkpoint";
import type { Theta } from "../../src/confignet/parameters";
import { readLink } from "../../src/document/link";
import { choosePreset, readPresetFile } from "../../src/document/presets";
import {
  type Face,
  type Work,
  type WorkPhoto,
  createFace,
  createWork,
  valuesFrom,
  withValues,
} from "../../src/document/work";
import { checkFaceIndex } from "../../src/editor/faces";
import { analyseFile } from "../../src/editor/opening";
import { runRefiner } from "../../src/editor/refining";
import { sceneOf } from "../../src/editor/scenes";
import { loaded, session } from "../../src/editor/state";
import { analyse, attachFace, release, render, study } from "../../src/editor/workers";
import type { ExportType } from "../../src/image/formats";
import type { Photo } from "../../src/image/pixels";

/** Faces are numbered from 0, the largest. */
export type FaceChoice = number[] | "all";

export interface Recipe {
  /** From each face's own start. */
  differences: Theta;
  /** These win over the differences. */
  values: Theta;
  faces: FaceChoice;
  refine: boolean;
}

const unwatched = { signal: new AbortController().signal, progress: () => undefined };

export const linkDifferences = (url: string): Theta =>
  readLink(loaded().model, url.slice(url.indexOf("#") + 1)).differences;

export const presetDifferences = async (file: Blob, name?: string): Promise<Theta> =>
  choosePreset(await readPresetFile(file), name).differences;

async function withPhoto<T>(file: Blob, use: (photo: WorkPhoto, pixels: Photo) => Promise<T>): Promise<T> {
  const id = crypto.randomUUID();
  try {
    const { photo, pixels } = await analyseFile(id, file, unwatched);
    if (!photo.meshes.length) throw new Error("No face was found in this photo.");
    return await use(photo, pixels);
  } finally {
    release(id);
  }
}

function chooseFaces({ meshes }: WorkPhoto, choice: FaceChoice): number[] {
  if (choice === "all") return [...meshes.keys()];
  for (const index of choice) checkFaceIndex(index, meshes.length);
  return choice;
}

async function prepareFace(photo: WorkPhoto, index: number, refine: boolean): Promise<Face> {
  const studied = await study(photo, index);
  const face = createFace(loaded().model, studied.latent);
  const onGpu = session.getState().backend === "webgpu";
  if (refine) face.refinement = await runRefiner(face, studied, onGpu, Infinity, checkpointFor(unwatched.signal));
  await attachFace(photo, face, studied);
  return face;
}

export const edit = (file: Blob, recipe: Recipe, type: ExportType): Promise<Blob> =>
  withPhoto(file, async (photo, pixels) => {
    const { model } = loaded();
    const chosen = chooseFaces(photo, recipe.faces);
    await render((api) => api.addPhoto(photo.id, transfer(pixels, [pixels.data.buffer])));
    const faces: Face[] = [];
    for (const index of chosen) faces.push(await prepareFace(photo, index, recipe.refine));
    const edited = faces.reduce(
      (work: Work, face, selected) =>
        withValues(
          model,
          { ...work, edits: { ...work.edits, selected } },
          { ...valuesFrom(face, recipe.differences), ...recipe.values },
        ),
      { ...createWork(model, "Photo", faces[0], photo), faces },
    );
    return render((api) => api.exportImage(sceneOf(edited), type));
  });

export const align = (file: Blob, faces: FaceChoice, size: number): Promise<{ index: number; crop: Blob }[]> =>
  withPhoto(file, (photo) =>
    Promise.all(
      chooseFaces(photo, faces).map(async (index) => ({
        index,
        crop: await analyse((api) => api.align(photo.id, photo.meshes[index], size)),
      })),
    ),
  );
