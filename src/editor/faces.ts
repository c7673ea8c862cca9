// Choosing among the faces of the current photo.
import { checkpointFor } from "../base/checkpoint";
import type { Point } from "../base/geometry";
import { type Work, type WorkPhoto, checkFaceIndex, indexOfFace, withFace } from "../document/work";
import { boxOf, sameFace } from "../vision/box";
import type { Core } from "./core";
import type { EditorDrawing } from "./drawing";
import { noFaceError, readFace } from "./reading";

export function createFaces(core: Core, { prepare, drawn }: EditorDrawing) {
  const { doc, session, status, photos } = core;

  /** Encodes a face that has not been selected before, in every state of its work that has it. */
  async function read(work: Work, photo: WorkPhoto, index: number): Promise<void> {
    const face = await readFace(core, photo, index);
    await prepare({ ...withFace(work, index, face), selected: index });
    doc.amend((state) => {
      const at = indexOfFace(state, photo.meshes[index]);
      return at < 0 || state.faces[at] ? state : withFace(state, at, face);
    });
  }

  async function selectFace(index: number): Promise<void> {
    const work = core.work();
    checkFaceIndex(index, work.faces.length);
    await status.runTask("face", async ({ signal, progress }) => {
      const { photo } = work;
      if (work.faces[index] || !photo) return doc.select(index);
      progress("Reading the face");
      const mesh = photo.meshes[index];
      const pendingFace = { mesh, read: read(work, photo, index) };
      const finish = (): void =>
        void (session.getState().pendingFace === pendingFace && session.setState({ pendingFace: undefined }));
      session.setState({ pendingFace });
      signal.addEventListener("abort", finish);
      await pendingFace.read
        .then(() => {
          // An undo may have taken the face away meanwhile.
          const at = indexOfFace(core.work(), mesh);
          if (at >= 0 && !signal.aborted) doc.select(at);
        })
        .finally(finish);
    });
    await drawn();
  }

  return {
    selectFace,

    /** Adds the face that the user points at, if it is not marked already, and selects it. */
    async pointAtFace(place: Point): Promise<void> {
      const { photo } = core.work();
      const index = await status.runTask("face", async ({ signal, progress }) => {
        const checkpoint = checkpointFor(signal, (done) => progress("Looking for the face", done));
        const [mesh] = photo ? await photos.analyse(photo, (api) => api.findFaces(photo.id, place, checkpoint)) : [];
        signal.throwIfAborted();
        if (!photo || !mesh) throw noFaceError(place);
        const meshes = core.work().photo?.meshes ?? [];
        const marked = meshes.findIndex((other) => sameFace(boxOf(other), boxOf(mesh)));
        if (marked >= 0) return marked;
        doc.edit((work) => ({
          ...work,
          photo: { ...photo, meshes: [...meshes, mesh] },
          faces: [...work.faces, undefined],
        }));
        return meshes.length;
      });
      await selectFace(index);
    },

    /** Takes the selected face's mark and edits away, as one undo step. A photo keeps at least one. */
    async removeFace(): Promise<void> {
      const { photo, selected, faces } = core.work();
      if (!photo || faces.length < 2) return;
      // Another face takes the selection, so one must have been read.
      if (faces.filter(Boolean).length < 2) await read(core.work(), photo, selected ? 0 : 1);
      doc.edit((work) => {
        const at = indexOfFace(work, photo.meshes[selected]);
        if (!work.photo || at < 0) return work;
        const rest = work.faces.toSpliced(at, 1);
        return {
          ...work,
          photo: { ...work.photo, meshes: work.photo.meshes.toSpliced(at, 1) },
          faces: rest,
          selected: rest.findIndex(Boolean),
        };
      });
    },
  };
}
