import { Mutex, delay } from "es-toolkit";
import type { Checkpoint } from "../base/download";
import type { Presenter } from "./presenter";
import type { Picture, Scene, View } from "./scene";
import type { SceneRenderer } from "./scene-renderer";

/** Background work waits until the user has been still for this long. */
const QUIET_MS = 350;
/** A drag that pauses for this long gets the full-size picture. */
const REST_MS = 80;

export interface FrameRequest {
  scene: Scene;
  view?: View;
  /** Whether more of the same gesture is to come. */
  dragging: boolean;
}

/**
 * Decides what is drawn when. The newest scene for the screen comes first, and one that is overtaken is never drawn.
 * Other pictures take turns behind it.
 */
export class FrameScheduler {
  private latest?: FrameRequest;
  private shown?: FrameRequest;
  private drawing?: Promise<void>;
  private activeAt = 0;
  private readonly queues = { soon: new Mutex(), idle: new Mutex() };

  constructor(
    private readonly renderer: SceneRenderer,
    private readonly presenter: Presenter,
    private readonly post: (picture: Picture) => void,
  ) {}

  /** Resolves once the page has an answer, true or preview, and so is ready for the next scene. */
  async show(request: FrameRequest): Promise<void> {
    this.latest = request;
    this.activeAt = performance.now();
    const needsPreviews = this.needsPreviews(request);
    // The generator starts first: it has its own thread.
    const settled = this.settled();
    if (!needsPreviews) return settled;
    settled.catch(() => undefined);
    const { scene, dragging } = request;
    if (dragging || !this.renderer.hasFrames(scene) || !this.renderer.isInpainted(scene)) await this.preview();
  }

  /** Resolves once the page has the true picture of the newest scene. */
  settled(): Promise<void> {
    return (this.drawing ??= this.drawLatest().finally(() => (this.drawing = undefined)));
  }

  /** Resolves once the user has been still for a moment. */
  async idle(): Promise<void> {
    while (this.drawing || performance.now() - this.activeAt < QUIET_MS) await delay(QUIET_MS / 4);
  }

  /** Runs a job in its turn, unless `checkpoint` has cancelled it by then. */
  async enqueue<T>(when: "soon" | "idle", checkpoint: Checkpoint, job: () => Promise<T>): Promise<T> {
    await this.queues[when].acquire();
    try {
      if (when === "idle") await this.idle();
      await checkpoint(0);
      return await job();
    } finally {
      this.queues[when].release();
    }
  }

  /** Sketches are made on the processor, which no GPU makes fast enough for a drag. */
  private needsPreviews({ scene, dragging }: FrameRequest): boolean {
    return !this.renderer.runner.isFast || (dragging && !this.renderer.isInpainted(scene));
  }

  private async preview(): Promise<void> {
    const request = this.latest;
    const picture = request && (await this.presenter.preview(request.scene, request.view));
    if (picture && this.shown !== request) this.post(picture);
  }

  private async drawLatest(): Promise<void> {
    for (let request = this.latest; request && request !== this.shown; request = this.latest) {
      try {
        await this.drawOnce(request);
      } catch (error) {
        // A scene that has been replaced may have lost its photo meanwhile.
        if (request === this.latest) throw error;
      }
    }
    this.activeAt = performance.now();
  }

  private async drawOnce(request: FrameRequest): Promise<void> {
    const { scene, view, dragging } = request;
    if (this.needsPreviews(request)) {
      const previewWasCurrent = this.renderer.hasFrames(scene);
      await this.renderer.drawFrames(scene);
      // A full-size picture would stall the drag, so it waits for the pointer to rest.
      if (dragging && request === this.latest) {
        if (!previewWasCurrent) await this.preview();
        await delay(REST_MS);
      }
      if (request === this.latest) await this.renderer.draw(scene);
      if (request !== this.latest) return;
    }
    const picture = await this.presenter.exact(scene, view);
    this.post(picture);
    this.shown = request;
  }
}
