import { proxy } from "comlink";
import { createStore } from "zustand/vanilla";
import type { Connection } from "../../base/connect";
import type { Progress } from "../../base/download";
import type { BackendName, Picture } from "../../render/scene";
import type { EditorStatus } from "../status";
import type { AnalysisApi } from "./analysis-service";
import type { WorkerApis, WorkerHost } from "./host";
import type { RenderApi, RenderSettings } from "./render-service";

const BACKEND_NAMES = { webgpu: "WebGPU", webgl: "WebGL", wasm: "the processor" };
/** A worker that keeps crashing is not started for ever. */
const MOST_RESTARTS = 5;

/** One editor's workers. Each starts when it is first needed, and again after a crash. */
export class WorkerPool {
  /** The newest picture. Whoever shows it draws it at once: its bitmap is closed when the next one comes. */
  readonly pictures = createStore<{ picture?: Picture }>(() => ({}));
  /** Told when the renderer has crashed, and so must be asked for the picture again. */
  onRendererCrash?: () => void;
  disposed = false;
  private rendering?: Promise<Connection<RenderApi>>;
  private analysing?: Connection<AnalysisApi>;
  private readonly open = new Set<{ close(): void }>();
  private backend?: BackendName;
  private restarts = 0;

  constructor(
    private readonly host: WorkerHost,
    private readonly settings: RenderSettings,
    private readonly status: EditorStatus,
    private readonly onBackend: (backend: BackendName) => void,
  ) {}

  start<Name extends keyof WorkerApis>(name: Name, onCrash?: () => void): Connection<WorkerApis[Name]> {
    if (this.disposed) throw disposedError();
    const connection = this.host(name, onCrash);
    this.open.add(connection);
    return {
      call: connection.call,
      close: () => {
        this.open.delete(connection);
        connection.close();
      },
    };
  }

  renderer(onProgress: Progress = () => undefined): Promise<Connection<RenderApi>> {
    return (this.rendering ??= this.startRenderer(onProgress));
  }

  analyser(): Connection<AnalysisApi> {
    return (this.analysing ??= this.start("photo", () => this.closeAnalyser()));
  }

  /** The next call starts a new one. */
  closeAnalyser(): void {
    this.analysing?.close();
    this.analysing = undefined;
  }

  dispose(): void {
    this.disposed = true;
    for (const connection of this.open) connection.close();
    this.rendering = this.analysing = undefined;
    this.show(undefined);
  }

  private show(picture: Picture | undefined): void {
    const previous = this.pictures.getState().picture;
    this.pictures.setState({ picture });
    previous?.bitmap.close();
  }

  private noteBackend(backend: BackendName, failure?: string): void {
    const restarted = backend === this.backend;
    this.onBackend((this.backend = backend));
    if (!failure) return;
    const outcome = restarted
      ? "Drawing failed and was restarted"
      : `Graphics failed, so Mien now draws with ${BACKEND_NAMES[backend]}`;
    this.status.notify(`${outcome}. Your edits are kept. (${failure.trim()})`, restarted);
  }

  private async startRenderer(onProgress: Progress): Promise<Connection<RenderApi>> {
    let started = false;
    const connection = this.start("drawing", () => {
      if (!started || ++this.restarts > MOST_RESTARTS) return;
      this.rendering = undefined;
      this.status.notify("Drawing stopped unexpectedly and was restarted. Your edits are kept.");
      this.onRendererCrash?.();
    });
    try {
      await connection.call((api) =>
        api.start(this.settings, proxy(onProgress), proxy(this.noteBackend.bind(this)), proxy(this.show.bind(this))),
      );
      started = true;
      return connection;
    } catch (error) {
      connection.close();
      this.rendering = undefined;
      throw error;
    }
  }
}

export const disposedError = (): Error => new Error("This editor has been disposed of.");
