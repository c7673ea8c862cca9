import { type Remote, transfer } from "comlink";
import { uniqBy, without } from "es-toolkit";
import type { Connection } from "../base/connect";
import type { Checkpoint } from "../base/download";
import type { Mesh } from "../base/mesh";
import type { ModelSource } from "../confignet/files";
import type { Work, WorkPhoto } from "../document/work";
import type { Trait } from "../edits/shared/traits";
import { type Scene, type SceneFace, backdropOf } from "../render/scene";
import type { FaceAnalysis } from "../vision/analysis";
import { keyOf } from "./scenes";
import type { EditorStatus } from "./status";
import type { AnalysisApi } from "./workers/analysis-service";
import type { WorkerPool } from "./workers/pool";
import type { RenderApi } from "./workers/render-service";

type PhotoFile = Pick<WorkPhoto, "id" | "file">;

/** What one worker has been given of one photo, by key. A restarted worker has been given nothing. */
type Loads = Map<unknown, Promise<unknown>>;

interface Entry {
  users: number;
  mostFaces: number;
  loads: Map<Connection<AnalysisApi> | Connection<RenderApi>, Loads>;
}

/**
 * The one place where the workers are given a photo and its faces. Each step is done when it is first needed. A photo
 * is freed once it is neither the current one nor in use.
 */
export class PhotoCache {
  private readonly entries = new Map<string, Entry>();
  private readonly missing = new WeakMap<Mesh, Trait[]>();

  constructor(
    private readonly source: ModelSource,
    private readonly workers: WorkerPool,
    private readonly status: EditorStatus,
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
      if (photo && scenes.some((scene) => scene.photoId !== undefined && backdropOf(scene)))
        await this.separate(renderer, photo);
      return renderer.call(use);
    });
  }

  /** What a work's photo lacks of its selected face. It is known once the renderer has had that face. */
  missingTraits({ photo, faces, selected }: Work): Trait[] {
    const missing = (photo && this.missing.get(photo.meshes[selected])) ?? [];
    // The brush can add hair that the parser did not find.
    return faces[selected]?.hairStrokes?.length ? without(missing, "hair") : missing;
  }

  /** Gives the renderer the photo's people. They are found again only when more faces have been marked. */
  private separate(renderer: Connection<RenderApi>, photo: WorkPhoto): Promise<void> {
    const { id, meshes } = photo;
    const entry = this.entry(id);
    entry.mostFaces = Math.max(entry.mostFaces, meshes.length);
    return this.once(id, renderer, entry.mostFaces, () =>
      this.status.runTask(`background ${id} ${entry.mostFaces}`, async ({ progress }) => {
        progress("Finding the background");
        const people = await this.analyse(photo, (api) => api.findPeople(id, meshes));
        await renderer.call((api) => api.addPeople(id, people));
      }),
    );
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
    this.missing.set(photo.meshes[index], await renderer.call((api) => api.addFace(id, face, aligned, drawnMesh)));
    for (const loads of this.entry(id).loads.values()) loads.delete(photo.meshes[index]);
  }

  private entry(id: string): Entry {
    const entry: Entry = this.entries.get(id) ?? { users: 0, mostFaces: 0, loads: new Map() };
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
