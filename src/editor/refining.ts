import { save } from "../app/autosave";
import { checkpointFor } from "../base/checkpoint";
import { connect } from "../base/connect";
import type { Checkpoint } from "../base/download";
import { type Face, selectedFace } from "../document/work";
import type { FaceAnalysis } from "../vision/analysis";
import { drawn } from "./drawing";
import { currentWork, doc, loaded, session } from "./state";
import { runTask } from "./tasks";
import { attachFace, study } from "./workers";
import type { RefineApi } from "./workers/refine.worker";
import refineUrl from "./workers/refine.worker?worker&url";

/** Refining starts by itself only where it takes no longer than this. */
const UNASKED_SECONDS = 15;

let running: { faceId: string; asked: boolean; done: Promise<void> } | undefined;
let tooSlowUnasked = false;

/** Gives up, with undefined, if it would take longer than `mostSeconds`. */
export function runRefiner(
  face: Face,
  studied: FaceAnalysis,
  onGpu: boolean,
  mostSeconds: number,
  checkpoint: Checkpoint,
) {
  const target = { latent: face.origin, crop: studied.crop, mesh: studied.aligned.mesh };
  const { call, close } = connect<RefineApi>(refineUrl, "refining");
  return call((api) => api.refine(loaded().source, target, onGpu, mostSeconds, checkpoint)).finally(close);
}

function start(asked: boolean): Promise<void> {
  const work = currentWork();
  const face = selectedFace(work);
  const {
    photo,
    edits: { selected },
  } = work;
  const done = runTask("refine", async ({ signal, progress }) => {
    if (!photo) throw new Error("Only a face from a photo can be refined.");
    progress("Refining", 0);
    const studied = await study(photo, selected);
    const checkpoint = () => checkpointFor(signal, (share) => progress("Refining", share));
    const refineOn = (gpu: boolean) => runRefiner(face, studied, gpu, asked ? Infinity : UNASKED_SECONDS, checkpoint());
    const { backend, slow } = session.getState();
    const onGpu = backend === "webgpu" && !slow;
    const refinement = await refineOn(onGpu).catch((error: unknown) => {
      signal.throwIfAborted();
      if (!onGpu) throw error;
      return asked ? refineOn(false) : undefined;
    });
    tooSlowUnasked ||= !refinement;
    if (!refinement) return;
    const refined = { ...face, refinement };
    await attachFace(photo, refined, studied);
    signal.throwIfAborted();
    doc.amend((open) => ({ ...open, faces: { ...open.faces, [selected]: refined } }));
  }).finally(() => {
    if (running?.done === done) running = undefined;
  });
  running = { faceId: face.id, asked, done };
  return done;
}

export async function refine(): Promise<void> {
  const { id } = selectedFace(currentWork());
  if (running?.faceId === id) await running.done;
  const face = selectedFace(currentWork());
  if (face.id === id && !face.refinement) await start(true);
  await Promise.all([drawn(), save()]);
}

/** Resolves once no refining is under way, however that ended. */
export async function refined(): Promise<void> {
  while (running) await running.done.catch(() => undefined);
}

export function refineWhenFast(): void {
  // It takes over a gigabyte on the GPU, which would end a phone's tab.
  if (matchMedia("(pointer: coarse)").matches) return;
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
}
