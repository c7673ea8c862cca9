import { transfer } from "comlink";
import { delay, noop } from "es-toolkit";
import type { Connection } from "../../base/connect";
import type { Checkpoint, Progress } from "../../base/download";
import type { Rect } from "../../base/geometry";
import type { Mesh } from "../../base/mesh";
import type { ModelSource } from "../../confignet/files";
import { loadModel } from "../../confignet/model";
import { INPAINTERS } from "../../edits/inpainting";
import type { Trait } from "../../edits/shared/traits";
import type { encodePhoto } from "../../image/encode";
import type { AnimationFormat, ExportType } from "../../image/formats";
import type { Photo } from "../../image/pixels";
import type { Frame } from "../../networks/frame";
import type { GeneratorApi } from "../../render/backend/generator-service";
import { GeneratorRunner } from "../../render/backend/runner";
import { type FrameRequest, FrameScheduler } from "../../render/frame-scheduler";
import { Presenter } from "../../render/presenter";
import {
  type BackendName,
  type Picture,
  type Scene,
  type SceneFace,
  type View,
  sourceTypeOf,
} from "../../render/scene";
import { SceneRenderer, paintOnCpu } from "../../render/scene-renderer";
import { drawStill, headRect, renderAnimation } from "../../render/stills";
import type { AlignedFace } from "../../vision/aligned-face";
import type { People } from "../../vision/people";

/** Tuning starts this long after start-up, and a new face's masks are computed this far apart. */
const TUNING_DELAY_MS = 2000;
const MASK_PAUSE_MS = 60;

export interface RenderPlatform {
  encode: typeof encodePhoto;
  connectGenerator(): Connection<GeneratorApi>;
}

export interface RenderSettings {
  source: ModelSource;
  backend?: BackendName;
  /** Whether someone may drag, so that idle moments are used to make drags faster. */
  interactive: boolean;
}

const sent = (picture: Picture): Picture => transfer(picture, [picture.bitmap]);

/** Draws. The editor sends scenes and gets bitmaps back, so the main thread never touches a pixel. */
export function createRenderService({ encode, connectGenerator }: RenderPlatform) {
  let renderer: SceneRenderer;
  let presenter: Presenter;
  let scheduler: FrameScheduler;
  let interactive = false;
  /** Pictures travel by a port of their own, and Firefox and WebKit let an answer on another overtake them. */
  let delivery: Promise<void> | void;

  return {
    async start(
      settings: RenderSettings,
      onProgress: Progress,
      onBackend: (backend: BackendName, failure?: string) => void,
      onPicture: (picture: Picture) => Promise<void> | void,
    ): Promise<void> {
      const runner = new GeneratorRunner(settings.source, settings.backend, connectGenerator, onBackend);
      const [model] = await Promise.all([loadModel(settings.source), runner.start(onProgress)]);
      renderer = new SceneRenderer(model, runner);
      presenter = new Presenter(renderer);
      scheduler = new FrameScheduler(renderer, presenter, (picture) => void (delivery = onPicture(sent(picture))));
      ({ interactive } = settings);
      if (interactive) void delay(TUNING_DELAY_MS).then(() => runner.tune(() => scheduler.idle()));
    },

    addPhoto: (id: string, photo: Photo): void => renderer.addPhoto(id, photo),
    addPeople: (id: string, people: People): void => renderer.addPeople(id, people),
    release: (id: string): void => renderer.release(id),
    drawUnedited: async (face: SceneFace): Promise<Frame> => (await renderer.faceRenderer(face).unedited()).frame,

    /** Resolves to what the photo lacks of this face. */
    async addFace(photoId: string, face: SceneFace, aligned: AlignedFace, drawnMesh: Mesh): Promise<Trait[]> {
      const { preparations, missing } = await renderer.addFace(photoId, face, aligned, drawnMesh);
      void (async () => {
        for (const prepare of interactive ? preparations : []) await delay(MASK_PAUSE_MS).then(prepare);
        // A download that fails here is tried again, and reported, when an edit needs it.
        for (const name of interactive ? INPAINTERS : []) await renderer.runner.networks.load(name).catch(noop);
      })();
      return missing();
    },

    show: (request: FrameRequest): Promise<void> => scheduler.show(request),

    /** Resolves once the page has the true picture, with whether frames are slow here. */
    async settled(): Promise<boolean> {
      await scheduler.settled();
      await delivery;
      return renderer.runner.slow;
    },

    /** Draws ahead for a slider that is about to move, so that its first preview has a direction. */
    anticipate: async (scene: Scene): Promise<void> => void (await renderer.drawFrames(scene)),

    picture: (scene: Scene, view: View | undefined, checkpoint: Checkpoint): Promise<Picture> =>
      scheduler.enqueue("soon", checkpoint, async () =>
        sent(await presenter.paint(scene, await renderer.draw(scene, true), view)),
      ),

    thumbnail: (scene: Scene, size: number, when: "soon" | "idle", checkpoint: Checkpoint): Promise<Blob> =>
      scheduler.enqueue(when, checkpoint, async () => {
        const { canvas } = await drawStill(renderer, scene, headRect(renderer, scene, 0.95), size, size);
        return canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });
      }),

    /** `original` is the file whose credits the export keeps. */
    async exportImage(scene: Scene, type: ExportType, original?: Blob): Promise<Blob> {
      const picture = paintOnCpu(renderer.compose(scene, await renderer.draw(scene, true)), scene.picture);
      return encode(picture, type, sourceTypeOf(scene), original);
    },

    animate: (scenes: Scene[], rect: Rect, format: AnimationFormat, checkpoint: Checkpoint): Promise<Blob> =>
      renderAnimation(renderer, scenes, rect, format, checkpoint),
  };
}

export type RenderApi = ReturnType<typeof createRenderService>;
