import { IDENTITY } from "../base/geometry";
import { fieldsOf } from "../edits/layers";
import { imageDataOf } from "../image/canvas";
import type { Drawn } from "./face-renderer";
import { placeLayers } from "./paint/paint";
import { type Picture, type Scene, type View, backdropOf } from "./scene";
import { type Composition, type SceneRenderer, paintOnCpu } from "./scene-renderer";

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

  async paint(scene: Scene, drawn: Drawn[], view?: View, exact = true): Promise<Picture> {
    const { renderer } = this;
    const composition = renderer.compose(scene, drawn, view);
    const { crop, layers, backdrop, colorSpace } = composition;
    const bitmap = await renderer.runner.onGpu((gpu) =>
      gpu.present(
        gpu.painter.paint(gpu.painter.upload(crop.pixels), layers, crop.fromPhoto, backdrop),
        scene.picture,
        colorSpace,
      ),
    );
    return this.picture(scene, composition, bitmap ?? (await this.onCpu(composition, scene)), exact);
  }

  /** At once, from the frames at hand and without a fast GPU at the resolution that the CPU can afford. */
  async preview(scene: Scene, view?: View): Promise<Picture | undefined> {
    const { renderer } = this;
    const drawn = renderer.guess(scene);
    if (scene.photoId === undefined && !drawn[0].frames.face) return undefined;
    if (renderer.runner.isFast) return this.paint(scene, drawn, view, false);
    let composition = renderer.compose(scene, drawn, view);
    const { crop, layers, backdrop } = composition;
    const pixels = layers
      .map((face) => placeLayers(face, crop.fromPhoto, crop.pixels).rect)
      .reduce((total, rect) => total + rect.width * rect.height, backdrop ? crop.pixels.width * crop.pixels.height : 0);
    const halvings = Math.ceil(Math.log2(pixels / PREVIEW_PIXELS) / 2);
    if (view && halvings > 0)
      composition = renderer.compose(scene, drawn, { ...view, scale: crop.fromPhoto.a / 2 ** halvings });
    return this.picture(scene, composition, await this.onCpu(composition, scene), false);
  }

  private async direct(scene: Scene): Promise<Picture | undefined> {
    const { renderer } = this;
    const [face] = scene.faces;
    const faceRenderer = renderer.faceRenderer(face);
    const needs = faceRenderer.needs(face.changed, false);
    if (scene.photoId !== undefined || needs.length > 1 || faceRenderer.readsFrame(face.changed) || backdropOf(scene))
      return undefined;
    // A slow GPU reads its frames back after all, to have something to preview from.
    if (!renderer.runner.isFast) return undefined;
    const layers = [faceRenderer.generatedLayers(face.changed, {})].filter((each) => fieldsOf(each).length);
    const { imageSize: size } = renderer.model.manifest;
    const bitmap = await renderer.runner.onGpu((gpu) => {
      gpu.generator.run(faceRenderer.latent(needs[0][1]));
      return gpu.present(gpu.painter.paint(gpu.generator.pixels, layers, IDENTITY), scene.picture, "srgb");
    }, face);
    const rect = { x: 0, y: 0, width: size, height: size };
    return bitmap && { bitmap, colorSpace: "srgb", rect, exact: true, landmarks: renderer.landmarks(scene) };
  }

  private onCpu(composition: Composition, scene: Scene): Promise<ImageBitmap> {
    return createImageBitmap(imageDataOf(paintOnCpu(composition, scene.picture), composition.colorSpace));
  }

  private picture(scene: Scene, { crop, colorSpace }: Composition, bitmap: ImageBitmap, exact: boolean): Picture {
    return {
      bitmap,
      colorSpace,
      rect: crop.rect,
      exact,
      landmarks: this.renderer.landmarks(scene),
      photoId: scene.photoId,
    };
  }
}
