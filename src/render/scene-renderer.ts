import { IDENTITY, scaleOf } from "../base/geometry";
import { memoize } from "../base/memo";
import { FRAME, type Mesh } from "../base/mesh";
import type { Model } from "../confignet/model";
import { createCompositor } from "../edits/compositor";
import { type Layers, fieldsOf } from "../edits/layers";
import { createSkinMesh } from "../edits/shared/skin-mesh";
import { applyTone } from "../edits/tone/table";
import type { Photo } from "../image/pixels";
import { Pyramid } from "../image/pyramid";
import { framePixels } from "../networks/frame";
import type { AlignedFace } from "../vision/aligned-face";
import type { GeneratorRunner } from "./backend/runner";
import { FaceRenderer, type Frames } from "./face-renderer";
import { paint } from "./paint/paint";
import type { Scene, SceneFace, View } from "./scene";
import { type ViewportCrop, cropViewport } from "./viewport-crop";

/** Generated faces whose frames are kept. A photo's faces stay for as long as the photo does. */
const RECENT_FACES = 4;
/** The farthest that an edit moves a pixel, in the aligned frame. */
const LONGEST_FLOW = FRAME / 4;

/** A picture before its layers and tone are applied. */
export interface Composition {
  plate: ViewportCrop;
  colorSpace: PredefinedColorSpace;
  layers: Layers[];
}

interface OpenPhoto {
  pyramid: Pyramid<Photo>;
  subjects: Map<string, FaceRenderer>;
  /** Photo pixels for each of the aligned frame's, on the largest face. */
  zoom: number;
}

/** Holds photos and faces, and turns scenes into pictures. */
export class SceneRenderer {
  private readonly photos = new Map<string, OpenPhoto>();
  private readonly recent = new Map<string, FaceRenderer>();
  private readonly skin;
  private readonly plate = memoize((photo: Pyramid, rect: View["rect"], scale: number, margin: number) =>
    cropViewport(photo, { rect, scale }, margin),
  );

  constructor(
    readonly model: Model,
    readonly engine: GeneratorRunner,
  ) {
    this.skin = createSkinMesh(model);
  }

  addPhoto(id: string, photo: Photo): void {
    this.photos.set(id, { pyramid: new Pyramid(photo), subjects: new Map(), zoom: 0 });
  }

  release(id: string): void {
    this.photos.delete(id);
  }

  /** `drawnMesh` is where the generator draws this face's landmarks. Returns work that speeds up the first drag. */
  async addFace(photoId: string, face: SceneFace, aligned: AlignedFace, drawnMesh: Mesh): Promise<(() => unknown)[]> {
    const subject = this.subject(face);
    const { frame } = await subject.unedited();
    const photo = this.photo(photoId);
    subject.compositor = createCompositor(this.model, this.skin, aligned, face.start, { frame, mesh: drawnMesh });
    photo.subjects.set(face.key, subject);
    photo.zoom = Math.max(photo.zoom, scaleOf(aligned.toPhoto));
    this.recent.delete(face.key);
    return subject.compositor.preparations;
  }

  subject(face: SceneFace): FaceRenderer {
    const { recent } = this;
    for (const { subjects } of this.photos.values()) {
      const subject = subjects.get(face.key);
      if (subject) return subject;
    }
    const subject = recent.get(face.key) ?? new FaceRenderer(this.model, this.skin, this.engine, face);
    recent.delete(face.key);
    recent.set(face.key, subject);
    if (recent.size > RECENT_FACES) recent.delete([...recent.keys()][0]);
    return subject;
  }

  /** The true frames of each face. */
  async draw(scene: Scene, skipCache = false): Promise<Frames[]> {
    const frames: Frames[] = [];
    for (const face of scene.faces)
      frames.push(await this.subject(face).draw(face.changed, scene.photoId !== undefined, skipCache));
    return frames;
  }

  guess({ faces, photoId }: Scene): Frames[] {
    return faces.map((face) => this.subject(face).guess(face.changed, photoId !== undefined));
  }

  isDrawn({ faces, photoId }: Scene): boolean {
    return faces.every((face) => this.subject(face).isDrawn(face.changed, photoId !== undefined));
  }

  /** Without a view, the whole picture at full size. */
  compose({ photoId, faces }: Scene, frames: Frames[], view?: View): Composition {
    const wanted = (layers: Layers[]): Layers[] => layers.filter((each) => fieldsOf(each).length);
    if (photoId === undefined) {
      const [face] = faces;
      if (!frames[0].face) throw new Error("This face has not been drawn.");
      const pixels = framePixels(frames[0].face.frame);
      const plate = { pixels, fromPhoto: IDENTITY, rect: { x: 0, y: 0, width: pixels.width, height: pixels.height } };
      return {
        plate,
        colorSpace: "srgb",
        layers: wanted([this.subject(face).generatedLayers(face.changed, frames[0])]),
      };
    }
    const { pyramid, zoom } = this.photo(photoId);
    const { colorSpace } = pyramid.full;
    const whole = { x: 0, y: 0, width: pyramid.full.width, height: pyramid.full.height };
    const plate = view
      ? this.plate(pyramid, view.rect, view.scale, LONGEST_FLOW * zoom)
      : { pixels: pyramid.full, fromPhoto: IDENTITY, rect: whole };
    const layers = faces.flatMap((face, i) => this.subject(face).compositor?.layers(face.changed, frames[i]) ?? []);
    // Left to right, so that the picture does not depend on which face is selected.
    return { plate, colorSpace, layers: wanted(layers).sort((a, b) => a.toPhoto.tx - b.toPhoto.tx) };
  }

  landmarks({ photoId, faces: [face] }: Scene): Mesh {
    const subject = this.subject(face);
    return photoId !== undefined && subject.compositor
      ? subject.compositor.landmarks(face.changed)
      : subject.generatedLandmarks(face.changed);
  }

  private photo(id: string): OpenPhoto {
    const photo = this.photos.get(id);
    if (!photo) throw new Error("This photo is no longer open.");
    return photo;
  }
}

export function paintOnCpu({ plate, colorSpace, layers }: Composition, tone: Scene["tone"]): Photo {
  const picture = { ...plate.pixels, data: plate.pixels.data.slice(), colorSpace };
  for (const face of layers) paint(picture, face, plate.fromPhoto);
  applyTone(picture, tone);
  return picture;
}
