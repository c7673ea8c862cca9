import { fieldsOf } from "../edits/layers";
import { placeLayers } from "./paint/paint";
import { imageDataOf } from "../image/canvas";
import { IDENTITY } from "../base/geometry";
import type { Picture, Scene, View } from "./scene";
import { type Composition, type SceneRenderer, paintOnCpu } from "./scene-renderer";
import type { Frames } from "./face-renderer";

/** The CPU paints about this many pixels within a screen's frame or two. */
const PREVIEW_PIXELS = 120_000;

/** Turns scenes into bitmaps for the page. */
export class Presenter {
  constructor(private readonly renderer: SceneRenderer) {}

  /** The true picture. On WebGPU nothing of it is read back, unless the CPU needs a frame to work out layers. */
  async exact(scene: Scene, view?: View): Promise<Picture> {
    const { renderer } = this;
    const direct = await this.direct(scene);
    if (direct) return direct;
    return this.paint(scene, await renderer.draw(scene), view);
  }

  async paint(scene: Scene, frames: Frames[], view?: View): Promise<Picture> {
    const { renderer } = this;
    const composition = renderer.compose(scene, frames, view);
    const { plate, layers, colorSpace } = composition;
    const bitmap = await renderer.engine.onGpu((gpu) =>
      gpu.present(gpu.painter.paint(gpu.painter.upload(plate.pixels), layers, plate.fromPhoto), scene.tone, colorSpace),
    );
    return this.picture(scene, composition, bitmap ?? (await this.onCpu(composition, scene)), true);
  }

  /** At once, from the frames at hand and at the resolution that the CPU can afford. */
  async preview(scene: Scene, view?: View): Promise<Picture | undefined> {
    const { renderer } = this;
    const frames = renderer.guess(scene);
    if (scene.photoId === undefined && !frames[0].face) return undefined;
    let composition = renderer.compose(scene, frames, view);
    const { plate, layers } = composition;
    const pixels = layers
      .map((face) => placeLayers(face, plate.fromPhoto, plate.pixels).rect)
      .reduce((total, rect) => total + rect.width * rect.height, 0);
    const halvings = Math.ceil(Math.log2(pixels / PREVIEW_PIXELS) / 2);
    if (view && halvings > 0)
      composition = renderer.compose(scene, frames, { ...view, scale: plate.fromPhoto.a / 2 ** halvings });
    return this.picture(scene, composition, await this.onCpu(composition, scene), false);
  }

  private async direct(scene: Scene): Promise<Picture | undefined> {
    const { renderer } = this;
    const [face] = scene.faces;
    const subject = renderer.subject(face);
    const needs = subject.needs(face.changed, false);
    // A slow GPU reads its frames back after all, to have something to preview from.
    if (scene.photoId !== undefined || needs.length > 1 || !renderer.engine.hasGpu || renderer.engine.slow)
      return undefined;
    const layers = [subject.generatedLayers(face.changed, {})].filter((each) => fieldsOf(each).length);
    const { imageSize: size } = renderer.model.manifest;
    const bitmap = await renderer.engine.onGpu((gpu) => {
      gpu.generator.run(subject.latent(needs[0][1]));
      return gpu.present(gpu.painter.paint(gpu.generator.pixels, layers, IDENTITY), scene.tone, "srgb");
    }, face);
    const rect = { x: 0, y: 0, width: size, height: size };
    return bitmap && { bitmap, colorSpace: "srgb", rect, exact: true, landmarks: renderer.landmarks(scene) };
  }

  private onCpu(composition: Composition, scene: Scene): Promise<ImageBitmap> {
    return createImageBitmap(imageDataOf(paintOnCpu(composition, scene.tone), composition.colorSpace));
  }

  private picture(scene: Scene, { plate, colorSpace }: Composition, bitmap: ImageBitmap, exact: boolean): Picture {
    return {
      bitmap,
      colorSpace,
      rect: plate.rect,
      exact,
      landmarks: this.renderer.landmarks(scene),
      photoId: scene.photoId,
    };
  }
}
