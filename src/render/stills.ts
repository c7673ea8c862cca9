// Pictures that are not the one on screen: thumbnails and the frames of an animation.
import type { Checkpoint } from "../base/download";
import { type Rect, apply, scaleOf } from "../base/geometry";
import { FRAME } from "../base/mesh";
import { encodeAnimation } from "../image/animation";
import { createContext, imageDataOf } from "../image/canvas";
import type { AnimationFormat } from "../image/formats";
import type { Pixels } from "../image/pixels";
import { alignment } from "../vision/align";
import { type Scene, sourceTypeOf } from "./scene";
import { type SceneRenderer, paintOnCpu } from "./scene-renderer";

/** In a picture this small, a sketched mouth or eye cannot be told from a redrawn one. */
const LARGEST_SKETCHED = 200;

/** The upright square around the selected face before its edits; `room` is its side, in aligned frames. */
export function headRect(renderer: SceneRenderer, scene: Scene, room: number): Rect {
  const { imageSize } = renderer.model.manifest;
  if (scene.photoId === undefined) return { x: 0, y: 0, width: imageSize, height: imageSize };
  const toPhoto = alignment(renderer.landmarks({ ...scene, faces: [{ ...scene.faces[0], changed: {} }] }));
  const [[x, y], side] = [apply(toPhoto, [FRAME / 2, FRAME / 2]), room * FRAME * scaleOf(toPhoto)];
  return { x: x - side / 2, y: y - side / 2, width: side, height: side };
}

/** `rect` of a scene, in sRGB, `width` pixels wide. */
export async function drawStill(
  renderer: SceneRenderer,
  scene: Scene,
  rect: Rect,
  width: number,
  height: number,
): Promise<OffscreenCanvasRenderingContext2D> {
  const scale = width / rect.width;
  const drawn = await (Math.max(width, height) > LARGEST_SKETCHED
    ? renderer.draw(scene, true)
    : renderer.drawFrames(scene, true));
  const composition = renderer.compose(scene, drawn, { rect, scale });
  const bitmap = await createImageBitmap(imageDataOf(paintOnCpu(composition, scene.picture), composition.colorSpace));
  const covered = composition.crop.rect;
  const context = createContext(width, height);
  context.fillStyle = "#888";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(
    bitmap,
    (covered.x - rect.x) * scale,
    (covered.y - rect.y) * scale,
    covered.width * scale,
    covered.height * scale,
  );
  bitmap.close();
  return context;
}

/** Plays the scenes forwards, then backwards, so that it loops. */
export function renderAnimation(
  renderer: SceneRenderer,
  scenes: Scene[],
  rect: Rect,
  format: AnimationFormat,
  checkpoint: Checkpoint,
): Promise<Blob> {
  const longest = format === "gif" ? 480 : 960;
  const scale = Math.min(2, longest / Math.max(rect.width, rect.height));
  // Video codecs want even sides.
  const [width, height] = [rect.width, rect.height].map((side) => Math.max(2, 2 * Math.floor((side * scale) / 2)));
  async function* frames(): AsyncIterable<Pixels> {
    const drawn: Pixels[] = [];
    for (const scene of scenes) {
      await checkpoint((0.9 * drawn.length) / scenes.length);
      drawn.push((await drawStill(renderer, scene, rect, width, height)).getImageData(0, 0, width, height));
      yield drawn[drawn.length - 1];
    }
    for (const frame of drawn.slice(1, -1).reverse()) {
      await checkpoint(0.95);
      yield frame;
    }
  }
  return encodeAnimation(format, frames(), width, height, sourceTypeOf(scenes[0]));
}
