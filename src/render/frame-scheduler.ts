import { delay } from "es-toolkit";
import type { Picture, Scene, View } from "./scene";
import type { Presenter } from "./presenter";
import type { SceneRenderer } from "./scene-renderer";

/** Background work waits until the user has been still for this long. */
const QUIET_MS = 350;

interface Request {
  scene: Scene;
  view?: View;
  /** Whether more of the same gesture is to come. */
  dragging: boolean;
}

/** Keeps the page showing the newest scene. Scenes that are overtaken before their turn are never drawn. */
export class FrameScheduler {
  private latest?: Request;
  private shown?: Request;
  private drawing?: Promise<void>;
  private activeAt = 0;

  constructor(
    private readonly renderer: SceneRenderer,
    private readonly screen: Presenter,
    private readonly post: (picture: Picture) => void,
  ) {}

  /** Resolves once the page has an answer, true or preview, and so is ready for the next scene. */
  async show(request: Request): Promise<void> {
    this.latest = request;
    this.activeAt = performance.now();
    const { slow } = this.renderer.engine;
    // The generator starts first: it has its own thread.
    const settled = this.settled();
    if (!slow) return settled;
    settled.catch(() => undefined);
    if (request.dragging || !this.renderer.isDrawn(request.scene)) await this.preview();
  }

  /** Resolves once the page has the true picture of the newest scene. */
  settled(): Promise<void> {
    return (this.drawing ??= this.drawLatest().finally(() => (this.drawing = undefined)));
  }

  async idle(): Promise<void> {
    while (this.drawing || performance.now() - this.activeAt < QUIET_MS) await delay(QUIET_MS / 4);
  }

  private async preview(): Promise<void> {
    const request = this.latest;
    const picture = request && (await this.screen.preview(request.scene, request.view));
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

  private async drawOnce(request: Request): Promise<void> {
    const { scene, view, dragging } = request;
    if (this.renderer.engine.slow) {
      const previewedTruly = this.renderer.isDrawn(scene);
      await this.renderer.draw(scene);
      // A full-size picture would stall the drag, so it waits for the pointer to rest.
      if (dragging && request === this.latest) {
        if (!previewedTruly) await this.preview();
        await delay(80);
      }
      if (request !== this.latest) return;
    }
    const picture = await this.screen.exact(scene, view);
    this.post(picture);
    this.shown = request;
  }
}
