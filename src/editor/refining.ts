import { checkpointFor } from "../base/checkpoint";
import type { Checkpoint } from "../base/download";
import type { Refinement } from "../confignet/refinement";
import { type Work, selectedFace } from "../document/work";
import type { Core } from "./core";
import type { EditorDrawing } from "./drawing";

/** Refining starts by itself only where it takes no longer than this. */
const UNASKED_SECONDS = 15;

/** Fine-tunes the generator on a work's selected face. Gives up, with undefined, if that takes over `mostSeconds`. */
export async function runRefiner(
  { source, photos, workers }: Core,
  work: Work,
  onGpu: boolean,
  mostSeconds: number,
  checkpoint: Checkpoint,
): Promise<Refinement | undefined> {
  if (!work.photo) throw new Error("Only a face from a photo can be refined.");
  const { crop, aligned } = await photos.analyseFace(work.photo, work.selected);
  const target = { latent: selectedFace(work).origin, crop, mesh: aligned.mesh };
  const { call, close } = workers.start("refining");
  return call((api) => api.refine(source, target, onGpu, mostSeconds, checkpoint)).finally(close);
}

/** The work with that refinement on the face of that id, if it has the face. */
const withRefinement = (work: Work, id: string, refinement: Refinement | undefined): Work =>
  work.faces.some((face) => face?.id === id)
    ? { ...work, faces: work.faces.map((face) => (face?.id === id ? { ...face, refinement } : face)) }
    : work;

export function createRefining(core: Core, { prepare, drawn }: EditorDrawing) {
  const { doc, session, status } = core;
  let running: { faceId: string; asked: boolean; done: Promise<(work: Work) => Work> } | undefined;
  let tooSlowUnasked = false;

  function start(asked: boolean): Promise<unknown> {
    const work = core.work();
    const { id } = selectedFace(work);
    const done = status
      .runTask("refine", async ({ signal, progress }) => {
        progress("Refining", 0);
        const refineOn = (gpu: boolean) =>
          runRefiner(
            core,
            work,
            gpu,
            asked ? Infinity : UNASKED_SECONDS,
            checkpointFor(signal, (share) => progress("Refining", share)),
          );
        const { backend, slow } = session.getState();
        const onGpu = backend === "webgpu" && !slow;
        const refinement = await refineOn(onGpu).catch((error: unknown) => {
          signal.throwIfAborted();
          if (!onGpu) throw error;
          return asked ? refineOn(false) : undefined;
        });
        tooSlowUnasked ||= !refinement;
        const refined = (state: Work): Work => (refinement ? withRefinement(state, id, refinement) : state);
        await prepare(refined(work));
        signal.throwIfAborted();
        // Undo takes back only what the user did.
        if (asked) doc.endGesture();
        (asked ? doc.edit : doc.amend)(refined);
        return refined;
      })
      .finally(() => {
        if (running?.done === done) running = undefined;
      });
    running = { faceId: id, asked, done };
    return done;
  }

  return {
    async refine(): Promise<void> {
      const { id } = selectedFace(core.work());
      if (running?.faceId === id) await running.done;
      const face = selectedFace(core.work());
      if (face.id === id && !face.refinement) await start(true);
      await drawn();
    },

    /** A state of a work, with the result of any refining that is under way. */
    async onceRefined(work: Work): Promise<Work> {
      const refined = await running?.done.catch(() => undefined);
      return refined?.(work) ?? work;
    },

    /** From now on, refines each face that is selected, where the GPU is fast enough. */
    refineWhenFast(): void {
      const tried = new Set<string>();
      doc.store.subscribe(({ work }) => {
        const { backend, slow } = session.getState();
        const face = work?.photo && selectedFace(work);
        if (
          !face ||
          face.refinement ||
          tried.has(face.id) ||
          running?.asked ||
          tooSlowUnasked ||
          backend !== "webgpu" ||
          slow
        )
          return;
        tried.add(face.id);
        start(false).catch(() => undefined);
      });
    },
  };
}
