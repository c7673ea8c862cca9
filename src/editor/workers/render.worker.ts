// Draws. The page sends scenes and gets bitmaps back, so the main thread never touches a pixel.
import { expose, transfer } from "comlink";
import { delay } from "es-toolkit";
import type { Checkpoint, Progress } from "../../base/download";
import type { Rect } from "../../base/geometry";
import type { Mesh } from "../../base/mesh";
import type { ModelSource } from "../../confignet/files";
import { loadModel } from "../../confignet/model";
import { encodePhoto } from "../../image/encode";
import type { AnimationFormat, ExportType } from "../../image/formats";
import type { Photo } from "../../image/pixels";
import type { Frame } from "../../networks/frame";
import { GeneratorRunner } from "../../render/backend/runner";
import { FrameScheduler } from "../../render/frame-scheduler";
import { Presenter } from "../../render/presenter";
import type { BackendName, Picture, Scene, SceneFace, View } from "../../render/scene";
import { SceneRenderer, paintOnCpu } from "../../render/scene-renderer";
import { animate, drawStill, headRect } from "../../render/stills";
import type { AlignedFace } from "../../vision/aligned-face";

let renderer: SceneRenderer;
let screen: Presenter;
let stage: FrameScheduler;
let hasUser = false;
/** Pictures travel by a port of their own, and Firefox and WebKit let an answer on another overtake them. */
let delivery: Promise<void> | void;

const sent = (picture: Picture): Picture => transfer(picture, [picture.bitmap]);

const api = {
  async start(
    source: ModelSource,
    forced: BackendName | undefined,
    onProgress: Progress,
    onBackend: (backend: BackendName, failure?: string) => void,
    onPicture: (picture: Picture) => Promise<void> | void,
  ): Promise<void> {
    const engine = new GeneratorRunner(source, forced, onBackend);
    const [model] = await Promise.all([loadModel(source), engine.start(onProgress)]);
    renderer = new SceneRenderer(model, engine);
    screen = new Presenter(renderer);
    stage = new FrameScheduler(renderer, screen, (picture) => void (delivery = onPicture(sent(picture))));
  },

  /** Uses idle moments to make drags faster. */
  expectUser(): void {
    hasUser = true;
    void delay(2000).then(() => renderer.engine.tune(() => stage.idle()));
  },

  addPhoto: (id: string, photo: Photo): void => renderer.addPhoto(id, photo),
  release: (id: string): void => renderer.release(id),
  drawUnedited: async (face: SceneFace): Promise<Frame> => (await renderer.subject(face).unedited()).frame,

  async addFace(photoId: string, face: SceneFace, aligned: AlignedFace, drawnMesh: Mesh): Promise<void> {
    const preparations = await renderer.addFace(photoId, face, aligned, drawnMesh);
    if (!hasUser) return;
    void (async () => {
      for (const prepare of preparations) await delay(60).then(prepare);
    })();
  },

  show: (scene: Scene, view: View | undefined, dragging: boolean): Promise<void> =>
    stage.show({ scene, view, dragging }),

  /** Resolves once the page has the true picture, with whether frames are slow here. */
  async settled(): Promise<boolean> {
    await stage.settled();
    await delivery;
    return renderer.engine.slow;
  },

  /** Draws ahead for a slider that is about to move, so that its first preview has a direction. */
  async anticipate(scene: Scene): Promise<void> {
    if (renderer.engine.slow) await renderer.draw(scene);
  },

  picture: async (scene: Scene, view?: View): Promise<Picture> =>
    sent(await screen.paint(scene, await renderer.draw(scene, true), view)),

  /** Resolves once the user has been still for a moment. */
  idle: (): Promise<void> => stage.idle(),

  async thumbnail(scene: Scene, size: number): Promise<Blob> {
    await stage.idle();
    const { canvas } = await drawStill(renderer, scene, headRect(renderer, scene, 0.95), size, size);
    return canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });
  },

  async exportImage(scene: Scene, type: ExportType): Promise<Blob> {
    const picture = paintOnCpu(renderer.compose(scene, await renderer.draw(scene, true)), scene.tone);
    return encodePhoto(
      picture,
      type,
      scene.photoId === undefined ? "trainedAlgorithmicMedia" : "compositeWithTrainedAlgorithmicMedia",
    );
  },

  animate: (scenes: Scene[], rect: Rect, format: AnimationFormat, checkpoint: Checkpoint): Promise<Blob> =>
    animate(renderer, scenes, rect, format, checkpoint),
};

export type RenderApi = typeof api;
expose(api);
