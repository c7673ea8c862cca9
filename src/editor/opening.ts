// Everything that replaces the open work. It all runs in one lane, so the last request wins.
import { transfer } from "comlink";
import { reloadWith } from "../app/address";
import { forget, isForgotten, loadSaved, save } from "../app/autosave";
import { checkpointFor } from "../base/checkpoint";
import type { Point } from "../base/geometry";
import type { Theta } from "../confignet/parameters";
import { type Link, readLink } from "../document/link";
import type { Summary } from "../document/saved-work";
import {
  type Work,
  type WorkPhoto,
  createFace,
  createWork,
  selectedFace,
  valuesFrom,
  withValues,
} from "../document/work";
import type { Latent } from "../networks/plan";
import { drawn } from "./drawing";
import { currentWork, doc, loaded, session } from "./state";
import { type Progressing, attempt, cancel, dismiss, notify, runTask } from "./tasks";
import { analyse, attach, attachFace, closeAnalyser, decode, release, render, study } from "./workers";

/** The edits of an "edits only" link that is waiting for the receiver's photo. */
let awaitingPhoto: Theta | undefined;

/** `make` prepares the new work in the workers. Until it succeeds, the open work stays as it is. */
export async function replaceWork(make: (task: Progressing) => Promise<Work> | Work): Promise<Work> {
  const work = await runTask("open", async (task) => {
    // What was said at start-up is about the first work too.
    if (doc.store.getState().work) dismiss();
    const made = await make(task);
    if (task.signal.aborted) release(made.photo?.id);
    task.signal.throwIfAborted();
    const previous = doc.store.getState().work;
    for (const lane of ["face", "refine", "animate"]) cancel(lane);
    // Until the page has laid it out, a photo is drawn to fit the window.
    const { photo } = made;
    const view = photo && {
      rect: { x: 0, y: 0, width: photo.width, height: photo.height },
      scale: Math.min(innerWidth / photo.width, innerHeight / photo.height),
    };
    session.setState({ generatorView: false, view });
    doc.open(made);
    const done = (): void => release(previous?.photo?.id);
    drawn().then(done, done);
    return made;
  });
  await Promise.all([drawn(), save()]);
  return work;
}

function generatedWork(name: string, latent: Latent, personal = false): Work {
  const { model } = loaded();
  return { ...createWork(model, name, createFace(model, latent)), personal };
}

export const exampleWork = (index: number): Work =>
  generatedWork(`Example ${index + 1}`, session.getState().examples[index]);

export const openExample = (index: number): Promise<Work> => replaceWork(() => exampleWork(index));

/** `locked` names factors, or "pose", that stay as they are on the open face. */
export const newFace = (seed: number, variety = 1, locked: string[] = []): Promise<Work> =>
  replaceWork(async () => {
    const kept = locked.length ? currentWork() : undefined;
    const { sampleLatent } = await import("./generating");
    return generatedWork(`Face ${seed}`, await sampleLatent(seed, variety, locked, kept), kept?.personal);
  });

/** Decodes a photo into the analysis worker and finds its faces, or the one at `place`. The caller releases `id`. */
export async function analyseFile(id: string, file: Blob, { signal, progress }: Progressing, place?: Point) {
  progress("Opening the photo");
  const follow = (label: string) => checkpointFor(signal, (done) => progress(label, done));
  const loading = analyse((api) => api.load(loaded().source, follow("Downloading the photo tools")));
  loading.catch(() => undefined);
  const pixels = await decode(id, file);
  await loading.catch((error: unknown) => {
    // A worker whose code or wasm failed to load cannot try again.
    if (!signal.aborted) closeAnalyser();
    throw error;
  });
  const meshes = await analyse(async (api) => {
    if (!place) return api.findFaces(id, follow("Looking for faces"));
    const mesh = await api.findFaceAt(id, place, follow("Looking for the face"));
    return mesh ? [mesh] : [];
  });
  const photo: WorkPhoto = { id, file, width: pixels.width, height: pixels.height, meshes };
  return { photo, pixels };
}

export const openPhoto = (picked: Blob, place?: Point): Promise<Work> =>
  replaceWork(async (task) => {
    if (!(picked instanceof Blob)) throw new Error("A photo must be given as a File or a Blob.");
    const { model } = loaded();
    const id = crypto.randomUUID();
    try {
      const { photo, pixels } = await analyseFile(id, picked, task, place);
      task.progress("Reading the face");
      if (!photo.meshes.length) {
        const preview = await analyse((api) => api.preview(id));
        task.signal.throwIfAborted();
        session.setState({ faceless: { file: picked, preview, width: photo.width, height: photo.height } });
        throw new Error(place ? "No face was found at that spot." : "No face was found in this photo.");
      }
      // A picked file is only a path, and the work must outlive changes to it.
      photo.file = new Blob([await picked.arrayBuffer()], { type: picked.type });
      await render((api) => api.addPhoto(id, transfer(pixels, [pixels.data.buffer])));
      const studied = await study(photo, 0);
      const face = createFace(model, studied.latent);
      await attachFace(photo, face, studied);
      task.signal.throwIfAborted();
      const work = createWork(model, picked instanceof File ? picked.name : "Photo", face, photo);
      const edits = valuesFrom(face, awaitingPhoto ?? {});
      awaitingPhoto = undefined;
      return withValues(model, work, edits);
    } catch (error) {
      release(id);
      throw error;
    }
  });

export async function restoreWork(id: string, { progress }: Progressing): Promise<Work> {
  progress("Opening your saved work");
  const work = await loadSaved(id);
  await attach(work).catch((error: unknown) => {
    release(work.photo?.id);
    throw error;
  });
  return work;
}

export function openRecent({ id, model }: Summary): void {
  if (model === loaded().model.manifest.id) attempt(replaceWork((task) => restoreWork(id, task)));
  else reloadWith(model, id);
}

/** Forgetting the open work closes it too, or the next edit would have nowhere to be saved. */
export async function forgetSaved(ids: string[]): Promise<void> {
  await forget(ids);
  if (isForgotten(currentWork())) await openExample(0);
}

/** An "edits only" link goes onto a copy of `onto`, so that what was there stays in Recent. */
export function workFromLink({ origin, personal, differences }: Link, onto: () => Work, name = "Shared face"): Work {
  const { model } = loaded();
  const work = origin ? generatedWork(name, origin, personal) : { ...onto(), id: crypto.randomUUID() };
  awaitingPhoto = origin || work.photo ? undefined : differences;
  if (!origin)
    notify(
      work.photo
        ? "The link's edits are on a copy of your photo."
        : "This link holds only edits. Open your own photo, and they go onto it.",
    );
  return withValues(model, work, valuesFrom(selectedFace(work), differences));
}

export const openLink = (fragment: string): Promise<Work> =>
  replaceWork(() =>
    workFromLink(readLink(loaded().model, fragment), () => doc.store.getState().work ?? exampleWork(0)),
  );
