import landmarkWeights from "face-networks/facemesh-attention-pinto.bin?checked";
import landmarkGraph from "face-networks/facemesh-attention-pinto.json?checked";
import detectorWeights from "face-networks/facemesh-detection-full.bin?checked";
import detectorGraph from "face-networks/facemesh-detection-full.json?checked";
import personWeights from "face-networks/selfie.bin?checked";
import personGraph from "face-networks/selfie.json?checked";
import type { CheckedFile } from "../base/download";
import type { FaceNetworks } from "./networks";

export const FACE_NETWORK_FILES: Record<keyof FaceNetworks, [graph: CheckedFile, weights: CheckedFile]> = {
  detector: [detectorGraph, detectorWeights],
  landmarks: [landmarkGraph, landmarkWeights],
  person: [personGraph, personWeights],
};
