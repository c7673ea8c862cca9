// Opens photos, and finds and encodes their faces. On wasm everywhere: these networks are small, and compiling
// their shaders would take longer than running them.
import { expose, transfer } from "comlink";
import type { Checkpoint } from "../../base/download";
import type { Point } from "../../base/geometry";
import { loadOnce } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import type { ModelSource } from "../../confignet/files";
import { decodePhoto } from "../../image/decode";
import { encodePhoto } from "../../image/encode";
import { encodeSquare } from "../../image/encode-square";
import type { Photo } from "../../image/pixels";
import { Pyramid } from "../../image/pyramid";
import type { Frame } from "../../networks/frame";
import { type FaceAnalysis, alignFace, analyseFace, landmarksOfFrame } from "../../vision/analysis";
import { findFaceAt, findFaces } from "../../vision/find";
import { loadEncoder, loadNetwork } from "../../vision/load-networks";
import { FACE_NETWORK_FILES } from "../../vision/network-files";
import type { FaceNetworks } from "../../vision/networks";

const photos = new Map<string, Pyramid<Photo>>();

function photoOf(id: string): Pyramid<Photo> {
  const photo = photos.get(id);
  if (!photo) throw new Error("This photo is no longer open.");
  return photo;
}

const networks = loadOnce(async (): Promise<FaceNetworks> => {
  const { detector, landmarks, person } = FACE_NETWORK_FILES;
  const loaded = await Promise.all([detector, landmarks, person].map(loadNetwork));
  return { detector: loaded[0], landmarks: loaded[1], person: loaded[2] };
});

const api = {
  /** Downloads what is missing. `checkpoint` follows the encoder, which is most of it. */
  async load(source: ModelSource, checkpoint: Checkpoint): Promise<void> {
    await Promise.all([networks(), loadEncoder(source, checkpoint)]);
  },

  /** Keeps the photo under `id`, and returns a copy. */
  async decode(id: string, file: Blob): Promise<Photo> {
    const photo = await decodePhoto(file);
    photos.set(id, new Pyramid(photo));
    const data = photo.data.slice();
    return transfer({ ...photo, data }, [data.buffer]);
  },

  /** A small picture of the photo that any browser can show. */
  preview(id: string): Promise<Blob> {
    const photo = photoOf(id);
    const level = Math.max(0, Math.floor(Math.log2(Math.max(photo.full.width, photo.full.height) / 600)));
    return encodePhoto({ ...photo.level(level), colorSpace: photo.full.colorSpace }, "image/jpeg");
  },

  release(id: string): void {
    photos.delete(id);
  },

  async findFaces(id: string, checkpoint: Checkpoint): Promise<Mesh[]> {
    return (await findFaces(await networks(), photoOf(id), checkpoint)).map(({ mesh }) => mesh);
  },

  async findFaceAt(id: string, place: Point, checkpoint: Checkpoint): Promise<Mesh | undefined> {
    return (await findFaceAt(await networks(), photoOf(id), place, checkpoint))?.mesh;
  },

  async study(source: ModelSource, id: string, meshes: Mesh[], index: number): Promise<FaceAnalysis> {
    const others = meshes.filter((_, i) => i !== index);
    return analyseFace(
      await networks(),
      await loadEncoder(source),
      source.manifest.imageSize,
      photoOf(id),
      meshes[index],
      others,
    );
  },

  /** The crop that `study` gives the encoder, as a PNG. */
  async align(id: string, rough: Mesh, size: number): Promise<Blob> {
    return encodeSquare(alignFace(await networks(), size, photoOf(id), rough).crop);
  },

  landmarksOfFrame: async (frame: Frame, rough: Mesh): Promise<Mesh> =>
    landmarksOfFrame(await networks(), frame, rough),
};

export type AnalysisApi = typeof api;
expose(api);
