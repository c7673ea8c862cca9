import { IDENTITY, scaleOf } from "../base/geometry";
import { memoize } from "../base/memo";
import { FRAME, type Mesh } from "../base/mesh";
import type { Model } from "../confignet/model";
import type { Theta } from "../confignet/parameters";
import { type Backdrop, createBackdrops } from "../edits/background/backdrop";
import { type Matte, createMatte } from "../edits/background/matte";
import { type Compositor, createCompositor } from "../edits/compositor";
import { type Layers, fieldsOf } from "../edits/layers";
import { createPhotoFace } from "../edits/shared/photo-face";
import { createSkinMesh } from "../edits/shared/skin-mesh";
import { applyTone } from "../edits/tone/table";
import type { Photo } from "../image/pixels";
import { Pyramid } from "../image/pyramid";
import { type Frame, framePixels } from "../networks/frame";
import type { AlignedFace } from "../vision/aligned-face";
import { type People, peopleOfFrame } from "../vision/people";
import type { GeneratorRunner } from "./backend/runner";
import { type Drawn, FaceRenderer } from "./face-renderer";
import { motionOf, paintBackdrop } from "./paint/backdrop";
import { paint } from "./paint/paint";
import { type Scene, type SceneFace, type View, backdropOf } from "./scene";
import { type ViewportCrop, cropViewport } from "./viewport-crop";

/** Generated faces whose frames are kept. A photo's faces stay for as long as the photo does. */
const RECENT_FACES = 4;
/** The farthest that an edit moves a pixel, in the aligned frame. */
const LONGEST_FLOW = FRAME / 4;

/** A picture before its layers, backdrop and tone are applied. */
export interface Composition {
  crop: ViewportCrop;
  colorSpace: PredefinedColorSpace;
  layers: Layers[];
  backdrop?: Backdrop;
}

interface OpenPhoto {
  pyramid: Pyramid<Photo>;
  renderers: Map<string, FaceRenderer>;
  /** Photo pixels for each of the aligned frame's, on the largest face. */
  zoom: number;
  /** Present once a backdrop has needed it. */
  matte?: Matte;
}

/** Holds photos and faces, and turns scenes into pictures. */
export class SceneRenderer {
  private readonly photos = new Map<string, OpenPhoto>();
  private readonly recent = new Map<string, FaceRenderer>();
  private readonly skin;
  private readonly crop = memoize((photo: Pyramid, rect: View["rect"], scale: number, margin: number) =>
    cropViewport(photo, { rect, scale }, margin),
  );
  private readonly backdrops = createBackdrops();
  private readonly matteOfFrame = memoize((frame: Frame) => createMatte(peopleOfFrame(frame)));

  constructor(
    readonly model: Model,
    readonly runner: GeneratorRunner,
  ) {
    this.skin = createSkinMesh(model);
  }

  addPhoto(id: string, photo: Photo): void {
    this.photos.set(id, { pyramid: new Pyramid(photo), renderers: new Map(), zoom: 0 });
  }

  addPeople(id: string, people: People): void {
    this.photo(id).matte = createMatte(people);
  }

  release(id: string): void {
    this.photos.delete(id);
  }

  /** `drawnMesh` is where the generator draws this face's landmarks. */
  async addFace(photoId: string, face: SceneFace, aligned: AlignedFace, drawnMesh: Mesh): Promise<Compositor> {
    const faceRenderer = this.faceRenderer(face);
    const { frame } = await faceRenderer.unedited();
    const photo = this.photo(photoId);
    faceRenderer.compositor = createCompositor(
      createPhotoFace(this.model, this.skin, photo.pyramid, aligned, face.start, { frame, mesh: drawnMesh }),
    );
    photo.renderers.set(face.key, faceRenderer);
    photo.zoom = Math.max(photo.zoom, scaleOf(aligned.toPhoto));
    this.recent.delete(face.key);
    return faceRenderer.compositor;
  }

  faceRenderer(face: SceneFace): FaceRenderer {
    const { recent } = this;
    for (const { renderers } of this.photos.values()) {
      const faceRenderer = renderers.get(face.key);
      if (faceRenderer) return faceRenderer;
    }
    const faceRenderer = recent.get(face.key) ?? new FaceRenderer(this.model, this.skin, this.runner, face);
    recent.delete(face.key);
    recent.set(face.key, faceRenderer);
    if (recent.size > RECENT_FACES) recent.delete([...recent.keys()][0]);
    return faceRenderer;
  }

  /** All that the true picture needs, for each face. */
  async draw(scene: Scene, skipCache = false): Promise<Drawn[]> {
    const drawn: Drawn[] = [];
    for (const face of scene.faces)
      drawn.push(await this.faceRenderer(face).draw(face.changed, scene.photoId !== undefined, skipCache));
    return drawn;
  }

  /** Only the generator's part of that, so that mouths and eyes show as their sketches. */
  async drawFrames({ faces, photoId }: Scene, skipCache = false): Promise<Drawn[]> {
    const drawn: Drawn[] = [];
    for (const face of faces) {
      const frames = await this.faceRenderer(face).drawFrames(face.changed, photoId !== undefined, skipCache);
      drawn.push({ frames, inpainted: {} });
    }
    return drawn;
  }

  guess({ faces, photoId }: Scene): Drawn[] {
    return faces.map((face) => this.faceRenderer(face).guess(face.changed, photoId !== undefined));
  }

  hasFrames({ faces, photoId }: Scene): boolean {
    return faces.every((face) => this.faceRenderer(face).hasFrames(face.changed, photoId !== undefined));
  }

  isInpainted({ faces, photoId }: Scene): boolean {
    return faces.every((face) => this.faceRenderer(face).isInpainted(face.changed, photoId !== undefined));
  }

  /** Without a view, the whole picture at full size. */
  compose(scene: Scene, drawn: Drawn[], view?: View): Composition {
    const composition = this.composeFaces(scene, drawn, view);
    const [style, { photoId }, { pixels, fromPhoto }] = [backdropOf(scene), scene, composition.crop];
    const frame = drawn[0].frames.face?.frame;
    const matte = style && (photoId === undefined ? frame && this.matteOfFrame(frame) : this.photo(photoId).matte);
    return { ...composition, backdrop: matte && this.backdrops(matte, style, pixels, fromPhoto) };
  }

  private composeFaces({ photoId, faces }: Scene, drawn: Drawn[], view?: View): Composition {
    const wanted = (layers: Layers[]): Layers[] => layers.filter((each) => fieldsOf(each).length);
    if (photoId === undefined) {
      const [face] = faces;
      if (!drawn[0].frames.face) throw new Error("This face has not been drawn.");
      const pixels = framePixels(drawn[0].frames.face.frame);
      const crop = { pixels, fromPhoto: IDENTITY, rect: { x: 0, y: 0, width: pixels.width, height: pixels.height } };
      return {
        crop,
        colorSpace: "srgb",
        layers: wanted([this.faceRenderer(face).generatedLayers(face.changed, drawn[0].frames)]),
      };
    }
    const { pyramid, zoom } = this.photo(photoId);
    const { colorSpace } = pyramid.full;
    const whole = { x: 0, y: 0, width: pyramid.full.width, height: pyramid.full.height };
    const crop = view
      ? this.crop(pyramid, view.rect, view.scale, LONGEST_FLOW * zoom)
      : { pixels: pyramid.full, fromPhoto: IDENTITY, rect: whole };
    const layers = faces.flatMap(
      (face, i) =>
        this.faceRenderer(face).compositor?.layers(face.changed, drawn[i].frames, face.brush, drawn[i].inpainted) ?? [],
    );
    // Left to right, so that the picture does not depend on which face is selected.
    return { crop, colorSpace, layers: wanted(layers).sort((a, b) => a.toPhoto.tx - b.toPhoto.tx) };
  }

  landmarks({ photoId, faces: [face] }: Scene): Mesh {
    const faceRenderer = this.faceRenderer(face);
    return photoId !== undefined && faceRenderer.compositor
      ? faceRenderer.compositor.landmarks(face.changed)
      : faceRenderer.generatedLandmarks(face.changed);
  }

  private photo(id: string): OpenPhoto {
    const photo = this.photos.get(id);
    if (!photo) throw new Error("This photo is no longer open.");
    return photo;
  }
}

export function paintOnCpu({ crop, colorSpace, layers, backdrop }: Composition, tone: Theta): Photo {
  const picture = { ...crop.pixels, data: crop.pixels.data.slice(), colorSpace };
  for (const face of layers) paint(picture, face, crop.fromPhoto);
  if (backdrop) {
    const motion = motionOf(layers);
    const background = motion.length
      ? { ...backdrop.background, data: backdrop.background.data.slice() }
      : backdrop.background;
    for (const face of motion) paint(background, face, crop.fromPhoto);
    paintBackdrop(picture, background, backdrop, crop.fromPhoto);
  }
  applyTone(picture, tone);
  return picture;
}
