import { scaling, transformMesh } from "../base/geometry";
import { FRAME, type Mesh } from "../base/mesh";
import type { RealEncoder } from "../confignet/real-encoder";
import { Pyramid } from "../image/pyramid";
import { type Frame, framePixels } from "../networks/frame";
import type { Latent } from "../networks/plan";
import { alignment } from "./align";
import { type AlignedFace, createAlignedFace } from "./aligned-face";
import { steadyLandmarks } from "./landmarker";
import type { FaceNetworks } from "./networks";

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
  networks: FaceNetworks,
  encoder: RealEncoder,
  size: number,
  photo: Pyramid,
  rough: Mesh,
  others: Mesh[],
): Promise<FaceAnalysis> {
  const { mesh, crop } = alignFace(networks, size, photo, rough);
  return {
    latent: await encoder.encode(crop, size),
    aligned: createAlignedFace(networks.person, photo, mesh, others),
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
