import { createField, gridOver, luma } from "../base/field";
import { apply, distance, invert, pointOf, scaling, transformMesh } from "../base/geometry";
import { CHEEKS } from "../base/landmarks";
import { median, range } from "../base/maths";
import { FRAME, type Mesh } from "../base/mesh";
import type { RealEncoder } from "../confignet/real-encoder";
import { Pyramid } from "../image/pyramid";
import { type Frame, framePixels } from "../networks/frame";
import type { Latent } from "../networks/plan";
import { alignment } from "./align";
import { type AlignedFace, SURROUND } from "./aligned-face";
import { steadyLandmarks } from "./landmarker";
import type { AnalysisNetworks, FaceNetworks } from "./networks";
import { parseSurround, sampleSquare, segmentPerson } from "./segment";

export interface FaceAnalysis {
  latent: Latent;
  aligned: AlignedFace;
  /** The aligned photo at the generator's size: RGB in 0..1. */
  crop: Float32Array;
}

export function alignFace(networks: FaceNetworks, size: number, photo: Pyramid, rough: Mesh) {
  const mesh = steadyLandmarks(networks.landmarks, photo, rough);
  return { mesh, crop: photo.sample(alignment(mesh, size), size, "reflect") };
}

/** Aligns and encodes one of a photo's faces. */
export async function analyseFace(
  networks: AnalysisNetworks,
  encoder: RealEncoder,
  size: number,
  photo: Pyramid,
  rough: Mesh,
  others: Mesh[],
): Promise<FaceAnalysis> {
  const { mesh, crop } = alignFace(networks, size, photo, rough);
  return {
    latent: await encoder.encode(crop, size),
    aligned: await createAlignedFace(networks, photo, mesh, others),
    crop,
  };
}

/** Where the generator really drew the landmarks, given about where they are. */
export function landmarksOfFrame(networks: FaceNetworks, frame: Frame, rough: Mesh): Mesh {
  const zoom = frame.size / FRAME;
  const found = steadyLandmarks(
    networks.landmarks,
    new Pyramid(framePixels(frame)),
    transformMesh(rough, scaling(zoom)),
  );
  return transformMesh(found, scaling(1 / zoom));
}

/** More than this is the skin's own texture. */
const MOST_GRAIN = 0.02;

/** From how pixels on the cheeks differ from the mean of their four neighbours. */
function measureGrain({ full: { width, height, data } }: Pyramid, mesh: Mesh): number {
  const errors = CHEEKS.flatMap((index) => {
    const [x, y] = pointOf(mesh, index).map(Math.round);
    if (x < 5 || y < 5 || x >= width - 5 || y >= height - 5) return [];
    return range(49).map((i) => {
      const at = 4 * ((y + Math.floor(i / 7) - 3) * width + x + (i % 7) - 3);
      const around = luma(data, at - 4) + luma(data, at + 4) + luma(data, at - 4 * width) + luma(data, at + 4 * width);
      return Math.abs(luma(data, at) - around / 4);
    });
  });
  return errors.length ? Math.min(MOST_GRAIN, (1.3 * median(errors)) / 255) : 0;
}

/** `mesh` and `others` are in the photo's pixels. */
async function createAlignedFace(
  networks: AnalysisNetworks,
  photo: Pyramid,
  mesh: Mesh,
  others: Mesh[],
): Promise<AlignedFace> {
  const toPhoto = alignment(mesh);
  const toFrame = invert(toPhoto);
  return {
    toPhoto,
    logits: await parseSurround(networks, photo, toPhoto),
    bounds: { x: 0, y: 0, width: photo.full.width, height: photo.full.height },
    mesh: transformMesh(mesh, toFrame),
    neighbours: others
      .filter((other) => distance(apply(toFrame, pointOf(other, 0)), [FRAME / 2, FRAME / 2]) < 2 * FRAME)
      .map((other) => transformMesh(other, toFrame)),
    rgb: createField(gridOver(SURROUND, 1), 3, sampleSquare(photo, toPhoto, SURROUND, SURROUND.width, "reflect")),
    person: segmentPerson(networks, photo, toPhoto, SURROUND),
    grain: measureGrain(photo, mesh),
  };
}
