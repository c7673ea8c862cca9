import { transfer } from "comlink";
import { pick } from "es-toolkit";
import type { Checkpoint, FileSource, Progress } from "../../base/download";
import type { Point } from "../../base/geometry";
import { loadOnce } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import type { ModelSource } from "../../confignet/files";
import { type RealEncoder, loadRealEncoder } from "../../confignet/real-encoder";
import type { decodePhoto } from "../../image/decode";
import type { encodePhoto } from "../../image/encode";
import { encodeSquare } from "../../image/encode-square";
import type { Photo } from "../../image/pixels";
import { Pyramid } from "../../image/pyramid";
import type { Frame } from "../../networks/frame";
import { NetworkLoader } from "../../networks/loader";
import { TfjsUNet } from "../../networks/tfjs/unet";
import { type FaceAnalysis, alignFace, analyseFace, landmarksOfFrame } from "../../vision/analysis";
import { findFaceAt, findFaces } from "../../vision/find";
import type { AnalysisNetworks, FaceNetworks } from "../../vision/networks";
import { type People, findPeople } from "../../vision/people";

/** The longer side of a photo's preview is at least this. */
const PREVIEW_SIDE = 600;

export interface AnalysisPlatform {
  decode: typeof decodePhoto;
  encode: typeof encodePhoto;
  loadNetworks(source: FileSource): Promise<FaceNetworks>;
}

/** Opens photos, and finds and encodes their faces. */
export function createAnalysisService({ decode, encode, loadNetworks }: AnalysisPlatform) {
  const photos = new Map<string, Pyramid<Photo>>();
  const [loadFinders, loadEncoder] = [loadOnce(loadNetworks), loadOnce(loadRealEncoder)];
  const loadParser = loadOnce((source: FileSource) =>
    new NetworkLoader(source, (spec, weights) => new TfjsUNet(spec, weights)).load("parser"),
  );
  let networks: AnalysisNetworks;
  let encoder: RealEncoder;
  let imageSize: number;

  function photoOf(id: string): Pyramid<Photo> {
    const photo = photos.get(id);
    if (!photo) throw new Error("This photo is no longer open.");
    return photo;
  }

  return {
    /** Downloads what is missing. `onProgress` follows the encoder, which is most of it. */
    async load(source: ModelSource, onProgress?: Checkpoint): Promise<void> {
      const follow: Progress = (done) => void onProgress?.(done).catch(() => undefined);
      const [finders, parser, loaded] = await Promise.all([
        loadFinders(source),
        loadParser(source.networks),
        loadEncoder(source, follow),
      ]);
      [networks, encoder] = [{ ...finders, parser }, loaded];
      ({ imageSize } = source.manifest);
    },

    /** Keeps the photo under `id`. */
    async decode(id: string, file: Blob): Promise<Pick<Photo, "width" | "height" | "notice">> {
      const photo = await decode(file);
      photos.set(id, new Pyramid(photo));
      return pick(photo, ["width", "height", "notice"]);
    },

    copyPixels(id: string): Photo {
      const { full } = photoOf(id);
      const data = full.data.slice();
      return transfer({ ...full, data }, [data.buffer]);
    },

    /** A small picture of the photo that any browser can show. */
    preview(id: string): Promise<Blob> {
      const photo = photoOf(id);
      const level = Math.max(0, Math.floor(Math.log2(Math.max(photo.full.width, photo.full.height) / PREVIEW_SIDE)));
      return encode({ ...photo.level(level), colorSpace: photo.full.colorSpace }, "image/jpeg");
    },

    release: (id: string): void => void photos.delete(id),

    /** Every face, or only the one at `place`. */
    async findFaces(id: string, place: Point | undefined, checkpoint: Checkpoint): Promise<Mesh[]> {
      const photo = photoOf(id);
      const found = place
        ? [await findFaceAt(networks, photo, place, checkpoint)]
        : await findFaces(networks, photo, checkpoint);
      return found.flatMap((face) => (face ? [face.mesh] : []));
    },

    analyseFace: (id: string, meshes: Mesh[], index: number): Promise<FaceAnalysis> =>
      analyseFace(networks, encoder, imageSize, photoOf(id), meshes[index], meshes.toSpliced(index, 1)),

    findPeople: (id: string, meshes: Mesh[]): Promise<People> => findPeople(networks, photoOf(id), meshes),

    /** The crop that `analyseFace` gives the encoder, as a PNG. */
    align: (id: string, rough: Mesh, size: number): Promise<Blob> =>
      encodeSquare(alignFace(networks, size, photoOf(id), rough).crop),

    landmarksOfFrame: (frame: Frame, rough: Mesh): Mesh => landmarksOfFrame(networks, frame, rough),
  };
}

export type AnalysisApi = ReturnType<typeof createAnalysisService>;
