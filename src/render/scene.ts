import type { Rect } from "../base/geometry";
import type { Mesh } from "../base/mesh";
import type { Theta } from "../confignet/parameters";
import type { Refinement } from "../confignet/refinement";
import { type BackdropStyle, backdropStyle } from "../edits/background/backdrop";
import type { Brushwork } from "../edits/module";
import type { SourceType } from "../image/provenance";
import type { Latent } from "../networks/plan";

export interface SceneFace {
  /** Names this origin with these weights. */
  key: string;
  origin: Latent;
  start: Theta;
  changed: Theta;
  refinement?: Refinement;
  brush?: Brushwork;
}

/** Everything that decides a picture. Without a photo, it is the generator's picture of the first face. */
export interface Scene {
  photoId?: string;
  /** The selected face comes first. */
  faces: SceneFace[];
  /** The changed parameters that belong to the whole picture. */
  picture: Theta;
}

/** The part of a photo that is wanted, and the screen's pixels for each of its own. */
export interface View {
  rect: Rect;
  scale: number;
}

/** A drawn scene. `rect` is the part of the photo, or of the generator's picture, that the bitmap covers. */
export interface Picture {
  bitmap: ImageBitmap;
  colorSpace: PredefinedColorSpace;
  rect: Rect;
  /** False for a preview that a true frame will replace. */
  exact: boolean;
  /** The selected face's, in the units of `rect`. */
  landmarks: Mesh;
  photoId?: string;
}

export const BACKENDS = ["webgpu", "webgl", "wasm"] as const;
export type BackendName = (typeof BACKENDS)[number];

/** The generator draws its own background's colour, so only a photo's takes gains. */
export const backdropOf = ({ photoId, faces, picture }: Scene): BackdropStyle | undefined =>
  backdropStyle(picture, photoId === undefined ? [] : faces);

export const sourceTypeOf = ({ photoId }: Scene): SourceType =>
  photoId === undefined ? "trainedAlgorithmicMedia" : "compositeWithTrainedAlgorithmicMedia";

/** The view that shows a whole photo within a box of that many pixels. */
export const fittedView = (
  { width, height }: Pick<Rect, "width" | "height">,
  box: Pick<Rect, "width" | "height">,
): View => ({
  rect: { x: 0, y: 0, width, height },
  scale: Math.min(box.width / width, box.height / height),
});
