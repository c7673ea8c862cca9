// Measures pictures for `mien report`. The editor never loads this worker or its networks.
import { expose } from "comlink";
import emotionWeights from "face-networks/emotion.bin?checked";
import emotionGraph from "face-networks/emotion.json?checked";
import faceResWeights from "face-networks/faceres.bin?checked";
import faceResGraph from "face-networks/faceres.json?checked";
import { scaling } from "../../src/base/geometry";
import { loadOnce } from "../../src/base/memo";
import type { ModelSource } from "../../src/confignet/files";
import { loadRealEncoder } from "../../src/confignet/real-encoder";
import { type Measurement, measure } from "../../src/dataset/measure";
import { decodePhoto } from "../../src/image/decode";
import { Pyramid } from "../../src/image/pyramid";
import { loadNetwork } from "../../src/vision/load-networks";

const networks = loadOnce(async () => ({
  faceRes: await loadNetwork([faceResGraph, faceResWeights]),
  emotion: await loadNetwork([emotionGraph, emotionWeights]),
}));

const loadEncoder = loadOnce(loadRealEncoder);

const api = {
  async measure(source: ModelSource, file: Blob): Promise<Measurement> {
    const photo = await decodePhoto(file);
    if (photo.width !== photo.height) throw new Error("This picture is not square. Align it first, with mien align.");
    const { imageSize } = source.manifest;
    const rgb = new Pyramid(photo).sample(scaling(photo.width / imageSize), imageSize, "reflect");
    return measure(await networks(), await loadEncoder(source), rgb);
  },
};

export type JudgeApi = typeof api;
expose(api);
