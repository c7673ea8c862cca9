import { createStore } from "zustand/vanilla";
import { download } from "../base/download";
import { loadOnce } from "../base/memo";
import { fetchExamples, findModel } from "../confignet/files";
import { loadModel } from "../confignet/model";
import { fetchLatentGanFile } from "../confignet/new-face";
import { NOTICE_FILE } from "../dataset/layout";
import { createDocument } from "../document/store";
import { faceStateOf } from "../document/values";
import type { Work } from "../document/work";
import type { FaceState } from "../edits/face-state";
import type { AnimationFormat } from "../image/formats";
import { fetchWeights } from "../networks/weights";
import { BACKENDS } from "../render/scene";
import { animate } from "./animating";
import { createBatch } from "./batch";
import type { Core, Session } from "./core";
import { createDrawing } from "./drawing";
import { createEditing } from "./editing";
import { createFaces } from "./faces";
import { createHairBrush } from "./hair-brush";
import { createHealing } from "./healing";
import { createOpening } from "./opening";
import { PhotoCache } from "./photo-cache";
import type { EditorOptions, ExportOptions } from "./public-types";
import { createRefining } from "./refining";
import { createSampling } from "./sampling";
import { type EditorStatus, createStatus } from "./status";
import { type WorkerHost, browserHost } from "./workers/host";
import { WorkerPool, disposedError } from "./workers/pool";

export interface CoreOptions extends Pick<EditorOptions, "assets" | "model" | "backend"> {
  /** Whether pictures are shown, so that the renderer follows the document. */
  interactive?: boolean;
  /** Whether weights and GPU timings may be kept in the browser's storage. */
  cache?: boolean;
  /** Starts the renderer only when something is first drawn. */
  lazy?: boolean;
  /** For a caller that shows progress before the editor exists. */
  status?: EditorStatus;
  host?: WorkerHost;
}

/** An editor with an empty document. It owns its workers, and touches no address, storage or global. */
export async function createEditor(options: CoreOptions) {
  const { backend, interactive = false, cache, status = createStatus() } = options;
  if (backend && !BACKENDS.includes(backend))
    throw new Error(`There is no backend "${String(backend)}". There are ${BACKENDS.join(", ")}.`);
  if (globalThis.isSecureContext === false)
    throw new Error("Mien needs a secure address: open it over https, or at localhost.");
  const assets = new URL(String(options.assets).replace(/\/?$/, "/"), globalThis.document?.baseURI).href;
  const source = await findModel({ folder: assets, cache }, options.model);
  const session = createStore<Session>(() => ({ slow: true, generatorView: false }));
  const workers = new WorkerPool(
    options.host ?? browserHost(assets),
    { source, backend, interactive },
    status,
    (backend) => session.setState({ backend }),
  );
  const showProgress = (done?: number): void =>
    status.store.setState({ tasks: { model: { label: "Downloading the face model", done } } });
  showProgress();
  const [model, examples] = await Promise.all([
    loadModel(source),
    fetchExamples(source),
    options.lazy || workers.renderer(showProgress),
  ])
    .catch((error: unknown) => {
      workers.dispose();
      throw error;
    })
    .finally(() => status.store.setState({ tasks: {} }));

  const doc = createDocument();
  const core: Core = {
    source,
    model,
    examples,
    latentGan: loadOnce(async () => fetchWeights(source, await fetchLatentGanFile(source))),
    doc,
    session,
    status,
    workers,
    photos: new PhotoCache(source, workers, status, () => doc.store.getState().work?.photo?.id),
    work() {
      const { work } = doc.store.getState();
      if (!work) throw workers.disposed ? disposedError() : new Error("Mien has not finished loading.");
      return work;
    },
  };
  const drawing = createDrawing(core, interactive);
  const { onceRefined, ...refining } = createRefining(core, drawing);

  return {
    assets,
    ...core,
    ...drawing,
    ...refining,
    ...createOpening(core, drawing),
    ...createFaces(core, drawing),
    ...createEditing(core),
    ...createHairBrush(core),
    ...createHealing(core),
    ...createSampling(core, drawing),
    ...createBatch(core, drawing),

    /** The selected face, as its controls see it. */
    face: (): FaceState => faceStateOf(model, core.work()),

    animate: (states: Work[], seconds: number, format: AnimationFormat): Promise<Blob> =>
      animate(core, states, seconds, format),

    /** What is on screen at the call, at full size. It waits for refining that is under way. */
    async exportImage(type = "image/png", { metadata }: ExportOptions = {}): Promise<Blob> {
      const { generatorView } = session.getState();
      const work = core.work();
      return core.photos.holding(work.photo?.id, async () =>
        drawing.exportWork(await onceRefined(work), type, { generatorView, metadata }),
      );
    },

    /** The text of the licence notice that covers the model's pictures. */
    licenceNotice: async (): Promise<string> =>
      new TextDecoder().decode(await download(`${assets}models/${NOTICE_FILE}`)),

    dispose(): void {
      status.cancelAll();
      workers.dispose();
      doc.store.setState({ others: [] }, true);
    },
  };
}

export type Editor = Awaited<ReturnType<typeof createEditor>>;
