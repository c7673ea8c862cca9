import { type Remote, transfer } from "comlink";
import { uniqBy } from "es-toolkit";
import type { Connection } from "../base/connect";
import type { Checkpoint } from "../base/download";
import type { ModelSource } from "../confignet/files";
import type { Work, WorkPhoto } from "../document/work";
import type { Scene, SceneFace } from "../render/scene";
import type { FaceAnalysis } from "../vision/analysis";
import { keyOf } from "./scenes";
import type { AnalysisApi } from "./workers/analysis-service";
import type { WorkerPool } from "./workers/pool";
import type { RenderApi } from "./workers/render-service";

type PhotoFile = Pick<WorkPhoto, "id" | "file">;

/** What one worker has been given of one photo, by key. A restarted worker has been given nothing. */
type Loads = Map<unknown, Promise<unknown>>;

interface Entry {
  users: number;
  loads: Map<Connection<AnalysisApi> | Connection<RenderApi>, Loads>;
}

/**
 * The one place where the workers are given a photo and its faces. Each step is done when it is first needed. A photo
 * is freed once it is neither the current one nor in use.
 */
export class PhotoCache {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly source: ModelSource,
    private readonly workers: WorkerPool,
    private readonly currentId: () => string | undefined,
  ) {}

  /** Keeps a photo in the workers while `use` runs. */
  async holding<T>(id: string | undefined, use: () => Promise<T>): Promise<T> {
    const entry = id === undefined ? undefined : this.entry(id);
    if (entry) entry.users++;
    try {
      return await use();
    } finally {
      if (entry) entry.users--;
      this.releaseUnused();
    }
  }

  /** Decodes a photo while the networks download. The caller holds it. */
  async decode({ id, file }: PhotoFile, onDownload?: Checkpoint) {
    const analyser = this.workers.analyser();
    const loading = this.once(id, analyser, "networks", () =>
      analyser.call((api) => api.load(this.source, onDownload)),
    );
    loading.catch(() => undefined);
    const decoded = await this.once(id, analyser, "pixels", () => analyser.call((api) => api.decode(id, file)));
    await loading.catch((error: unknown) => {
      // A worker whose code or wasm failed to load cannot try again.
      this.workers.closeAnalyser();
      throw error;
    });
    return decoded;
  }

  /** Calls the analysis worker about a photo. */
  analyse<T>(photo: PhotoFile, use: (api: Remote<AnalysisApi>) => Promise<T>): Promise<T> {
    return this.holding(photo.id, async () => {
      await this.decode(photo);
      return this.workers.analyser().call(use);
    });
  }

  /** It is kept until the face has gone to the renderer. */
  analyseFace(photo: WorkPhoto, index: number): Promise<FaceAnalysis> {
    return this.once(photo.id, this.workers.analyser(), photo.meshes[index], () =>
      this.analyse(photo, (api) => api.analyseFace(photo.id, photo.meshes, index)),
    );
  }

  /** Calls the renderer once it has all that it needs to draw these scenes of a work. */
  render<T>({ photo, faces }: Work, scenes: Scene[], use: (api: Remote<RenderApi>) => Promise<T>): Promise<T> {
    return this.holding(photo?.id, async () => {
      const renderer = await this.workers.renderer();
      const wanted = scenes.flatMap((scene) => (scene.photoId === undefined ? [] : scene.faces));
      for (const face of uniqBy(wanted, ({ key }) => key)) {
        const index = faces.findIndex((own) => own && keyOf(own) === face.key);
        if (photo) await this.once(photo.id, renderer, face.key, () => this.attach(renderer, photo, index, face));
      }
      return renderer.call(use);
    });
  }

  private async attach(
    renderer: Connection<RenderApi>,
    photo: WorkPhoto,
    index: number,
    face: SceneFace,
  ): Promise<void> {
    const { id } = photo;
    const [frame, { aligned }] = await Promise.all([
      renderer.call((api) => api.drawUnedited(face)),
      this.analyseFace(photo, index),
      this.once(id, renderer, "pixels", async () => {
        const pixels = await this.analyse(photo, (api) => api.copyPixels(id));
        await renderer.call((api) => api.addPhoto(id, transfer(pixels, [pixels.data.buffer])));
      }),
    ]);
    const drawnMesh = await this.analyse(photo, (api) => api.landmarksOfFrame(frame, aligned.mesh));
    await renderer.call((api) => api.addFace(id, face, aligned, drawnMesh));
    for (const loads of this.entry(id).loads.values()) loads.delete(photo.meshes[index]);
  }

  private entry(id: string): Entry {
    const entry: Entry = this.entries.get(id) ?? { users: 0, loads: new Map() };
    this.entries.set(id, entry);
    return entry;
  }

  /** A step that failed is tried again by the next caller. */
  private once<T>(
    id: string,
    worker: Connection<AnalysisApi> | Connection<RenderApi>,
    key: unknown,
    load: () => Promise<T>,
  ): Promise<T> {
    const byWorker = this.entry(id).loads;
    const loads: Loads = byWorker.get(worker) ?? new Map<unknown, Promise<unknown>>();
    byWorker.set(worker, loads);
    const loading = (loads.get(key) as Promise<T> | undefined) ?? load();
    if (!loads.has(key)) loading.catch(() => loads.delete(key));
    loads.set(key, loading);
    return loading;
  }

  private releaseUnused(): void {
    for (const [id, { users, loads }] of this.entries) {
      if (users || id === this.currentId()) continue;
      this.entries.delete(id);
      for (const worker of loads.keys()) worker.call((api) => api.release(id)).catch(() => undefined);
    }
  }
}
