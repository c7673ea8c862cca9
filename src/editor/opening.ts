// Everything that replaces the current work. It all runs in one lane, so the last request wins.
import { pick } from "es-toolkit";
import type { Point } from "../base/geometry";
import { sampleFace } from "../confignet/new-face";
import { type Theta, ofFactors } from "../confignet/parameters";
import type { WorkHistory } from "../document/store";
import { withValues } from "../document/values";
import { type Work, createFace, createWork, selectedFace, thetaOf } from "../document/work";
import type { Latent } from "../networks/plan";
import type { Core } from "./core";
import type { EditorDrawing } from "./drawing";
import { noFaceError, readFace, tiltOf, withPhoto } from "./reading";
import type { TaskContext } from "./status";

/** Generated faces that were passed stay in the document, with their undo, so that they can be had back. */
const PASSED_FACES = 20;

export function createOpening(core: Core, { prepare, drawn }: EditorDrawing) {
  const { model, examples, doc, session, status, photos } = core;

  /** Until the renderer is ready for the new work, the current one stays. */
  const commit = (
    work: Work,
    { signal }: TaskContext,
    keep = (others: WorkHistory[]) => others.filter((other) => !other.work.photo).slice(-PASSED_FACES),
  ): Promise<Work> =>
    photos.holding(work.photo?.id, async () => {
      signal.throwIfAborted();
      await prepare(work);
      signal.throwIfAborted();
      for (const lane of ["face", "refine"]) status.cancel(lane);
      session.setState({ generatorView: false, view: undefined, pendingFace: undefined });
      doc.show(work, keep);
      return work;
    });

  async function replace(make: (task: TaskContext) => Promise<Work>): Promise<Work> {
    // What was said at start-up is about the first work too.
    if (doc.store.getState().work && !status.store.getState().message?.lasting) status.dismiss();
    const work = await status.runTask("open", make);
    await drawn();
    return work;
  }

  const open = (make: (task: TaskContext) => Work | Promise<Work>): Promise<Work> =>
    replace(async (task) => commit(await make(task), task));

  /** With `add`, every work that the document holds stays in it. */
  const openPhoto = (file: Blob, { place, add = false }: { place?: Point; add?: boolean } = {}): Promise<Work> =>
    replace((task) =>
      withPhoto(
        core,
        file,
        task,
        async (photo, notice = "") => {
          if (!photo.meshes.length) {
            const preview = await photos.analyse(photo, (api) => api.preview(photo.id));
            task.signal.throwIfAborted();
            session.setState({ faceless: { file, preview, width: photo.width, height: photo.height } });
            throw noFaceError(place);
          }
          const made = createWork(file instanceof File ? file.name : "Photo", await readFace(core, photo, 0), photo);
          await commit(made, task, add ? (others) => others : undefined);
          status.notify(notice);
          return made;
        },
        place,
      ),
    );

  const exampleWork = (index: number): Work => createWork(`Example ${index + 1}`, createFace(model, examples[index]));

  /** The `locked` factors of `from` keep their start and their edits: an edit folded into z would lose a wink. */
  function withLocked({ z, pose }: Latent, name: string, from: Work, locked: string[]): Work {
    const { origin, changed, targets } = selectedFace(from);
    const latent = { z: [...z], pose: locked.includes("pose") ? origin.pose : pose };
    for (const { name: factor, offset, size } of model.manifest.factors)
      if (locked.includes(factor)) latent.z.splice(offset, size, ...origin.z.slice(offset, offset + size));
    const values = ofFactors({ ...changed, "pose.roll": tiltOf(from) + thetaOf(from)["pose.roll"] }, ...locked);
    const work = { ...createWork(name, createFace(model, latent)), personal: from.personal };
    return withValues(model, work, values, pick(targets, Object.keys(values)));
  }

  // The offer to point at a face goes with the message that made it.
  status.store.subscribe(
    ({ message }, before) => before.message && !message && session.setState({ faceless: undefined }),
  );

  return {
    open,
    openPhoto,
    exampleWork,
    openExample: (index: number): Promise<Work> => open(() => exampleWork(index)),

    /** Makes another of the document's works current. The one that was current goes to the far end of the others. */
    showWork: (id: string): Promise<Work> =>
      replace(async (task) => {
        const other = doc.store.getState().others.find(({ work }) => work.id === id);
        if (!other) throw new Error("That work is no longer open.");
        return commit(other.work, task, (others) => [...others.slice(-1), ...others.slice(0, -1)]);
      }),

    /** `locked` names factors, or "pose", that stay as they are on the current face. */
    newFace: (seed: number, variety = 1, locked: string[] = []): Promise<Work> =>
      open(async () => {
        if (!Number.isFinite(seed)) throw new Error("The seed must be a finite number.");
        const [name, from] = [`Face ${seed}`, locked.length ? core.work() : undefined];
        const latent = sampleFace(await core.latentGan(), model.manifest, seed, variety);
        return from ? withLocked(latent, name, from, locked) : createWork(name, createFace(model, latent));
      }),

    /** The θ of the largest face in another photo, with its tilt. The photo itself is not kept. */
    thetaOfPhoto: (file: Blob): Promise<Theta> =>
      status.runTask("copy", (task) =>
        withPhoto(core, file, task, async (photo) => {
          const donor = createWork("", await readFace(core, photo, 0), photo);
          return { ...thetaOf(donor), "pose.roll": tiltOf(donor) };
        }),
      ),
  };
}
