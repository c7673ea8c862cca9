// Edits and aligns files that never enter the document, so that several can be under way at once.
import { uniq } from "es-toolkit";
import { checkpointFor } from "../base/checkpoint";
import type { Theta } from "../confignet/parameters";
import { gazeAtCamera } from "../document/gaze";
import { hiddenWarnings, withChanges, withValues } from "../document/values";
import { type WorkPhoto, changedOf, checkFaceIndex, createWork, selectedFace, withFace } from "../document/work";
import type { Changes } from "../edits/targets";
import type { ExportType } from "../image/formats";
import type { Core } from "./core";
import type { EditorDrawing } from "./drawing";
import { UNWATCHED, noFaceError, readFace, withPhoto } from "./reading";
import { runRefiner } from "./refining";

/** Faces are numbered from 0, the largest. */
export type FaceChoice = number[] | "all";

export interface Recipe {
  /** Applied in order, each from the face's own start. */
  changes: Changes[];
  /** These win over the changes. */
  values: Theta;
  /** Applied last, so that it allows for any turn. */
  lookAtCamera: boolean;
  faces: FaceChoice;
  refine: boolean;
  metadata: boolean;
}

function chooseFaces({ meshes }: WorkPhoto, choice: FaceChoice): number[] {
  if (!meshes.length) throw noFaceError();
  if (choice === "all") return [...meshes.keys()];
  for (const index of choice) checkFaceIndex(index, meshes.length);
  return choice;
}

export function createBatch(core: Core, { exportWork }: EditorDrawing) {
  const { model, session, photos } = core;
  return {
    editFile: (file: Blob, recipe: Recipe, type: ExportType): Promise<{ file: Blob; warnings: string[] }> =>
      withPhoto(core, file, UNWATCHED, async (photo, notice) => {
        const [first, ...rest] = chooseFaces(photo, recipe.faces);
        let work = createWork("Photo", await readFace(core, photo, first), photo, first);
        for (const index of rest) work = withFace(work, index, await readFace(core, photo, index));
        for (const selected of [first, ...rest]) {
          work = recipe.changes.reduce((state, changes) => withChanges(model, state, changes), { ...work, selected });
          work = withValues(model, work, recipe.values);
          if (recipe.lookAtCamera) work = withValues(model, work, gazeAtCamera(model, work));
          if (!recipe.refine) continue;
          const refinement = await runRefiner(
            core,
            work,
            session.getState().backend === "webgpu",
            Infinity,
            checkpointFor(UNWATCHED.signal),
          );
          work = withFace(work, selected, { ...selectedFace(work), refinement });
        }
        const edited = await exportWork(work, type, { metadata: recipe.metadata });
        const hidden = [first, ...rest].flatMap((selected) => {
          const chosen = { ...work, selected };
          return hiddenWarnings(chosen, Object.keys(changedOf(chosen)), photos.missingTraits(chosen));
        });
        return { file: edited, warnings: uniq([...(notice ? [notice] : []), ...hidden]) };
      }),

    alignFile: (file: Blob, faces: FaceChoice, size: number): Promise<{ index: number; crop: Blob }[]> =>
      withPhoto(core, file, UNWATCHED, (photo) =>
        Promise.all(
          chooseFaces(photo, faces).map(async (index) => ({
            index,
            crop: await photos.analyse(photo, (api) => api.align(photo.id, photo.meshes[index], size)),
          })),
        ),
      ),
  };
}
