// What all of one editor's actions share.
import type { StoreApi } from "zustand/vanilla";
import type { Mesh } from "../base/mesh";
import type { ModelSource } from "../confignet/files";
import type { Model } from "../confignet/model";
import type { DocumentStore } from "../document/store";
import type { Work } from "../document/work";
import type { Latent } from "../networks/plan";
import type { Weights } from "../networks/weights";
import type { BackendName, View } from "../render/scene";
import type { PhotoCache } from "./photo-cache";
import type { EditorStatus } from "./status";
import type { WorkerPool } from "./workers/pool";

export interface Session {
  backend?: BackendName;
  /** Whether a frame takes too long to draw thumbnails after every edit. */
  slow: boolean;
  /** Whether a photo gives way to the generator's picture of the selected face. */
  generatorView: boolean;
  /** Whether the screen shows the hair's mask, for the brush. */
  brushing?: boolean;
  view?: View;
  /** A photo in which no face was found, for the user to point at one. */
  faceless?: { file: Blob; preview: Blob; width: number; height: number };
  /** A face that has been chosen and is still being read. Edits made meanwhile are for it. */
  pendingFace?: { mesh: Mesh; read: Promise<void> };
}

export interface Core {
  source: ModelSource;
  model: Model;
  examples: Latent[];
  latentGan(): Promise<Weights>;
  doc: DocumentStore;
  session: StoreApi<Session>;
  status: EditorStatus;
  workers: WorkerPool;
  photos: PhotoCache;
  /** The current work. Throws if there is none yet. */
  work(): Work;
}
