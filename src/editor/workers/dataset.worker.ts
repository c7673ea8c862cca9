// Plans a data set's samples and encodes their files, while the render worker draws the next one.
import { expose } from "comlink";
import { pointOf, scaling, transformMesh } from "../../base/geometry";
import { MESH_POINTS } from "../../base/landmarks";
import { range } from "../../base/maths";
import { FRAME } from "../../base/mesh";
import type { ModelSource } from "../../confignet/files";
import { type Model, loadModel } from "../../confignet/model";
import type { Theta } from "../../confignet/parameters";
import type { Extra, SampleFiles } from "../../dataset/layout";
import { type DatasetOptions, parseDatasetOptions } from "../../dataset/options";
import { type DatasetPlan, planDataset } from "../../dataset/plan";
import { recognitionCrop } from "../../dataset/recognition-crop";
import { encodePhoto } from "../../image/encode";
import { encodeSquare } from "../../image/encode-square";
import { FRAME_CHANNELS, type Frame, framePixels } from "../../networks/frame";
import type { Weights } from "../../networks/weights";

let model: Model;
let plan: DatasetPlan;

/** Hair in red, and the whole person in green. */
function masksOf({ size, data }: Frame): Float32Array {
  const rgb = new Float32Array(3 * size * size);
  for (let i = 0; i < size * size; i++) {
    for (let c = 0; c < 2; c++) rgb[3 * i + c] = data[FRAME_CHANNELS * i + 3 + c];
  }
  return rgb;
}

const api = {
  parseDatasetOptions,

  async start(source: ModelSource, gan: Weights, options: DatasetOptions): Promise<void> {
    model = await loadModel(source);
    plan = planDataset(model, gan, options);
  },

  sample: (identity: number, index: number) => ({ ...plan.sample(identity, index), lb: plan.lb(identity) }),

  async encode(frame: Frame, theta: Theta, extras: Extra[]): Promise<SampleFiles> {
    const pixels = framePixels(frame);
    const mesh = () => transformMesh(model.mesh(theta), scaling(frame.size / FRAME));
    const encoders: Record<Extra, () => Blob | Promise<Blob>> = {
      masks: () => encodeSquare(masksOf(frame)),
      crops: () => encodeSquare(recognitionCrop(pixels, mesh()), "trainedAlgorithmicMedia"),
      landmarks() {
        const points = mesh();
        const rounded = range(MESH_POINTS).map((i) => pointOf(points, i).map((value) => Number(value.toFixed(2))));
        return new Blob([JSON.stringify(rounded)]);
      },
    };
    const files: SampleFiles = {
      picture: await encodePhoto({ ...pixels, colorSpace: "srgb" }, "image/png", "trainedAlgorithmicMedia"),
    };
    for (const extra of extras) files[extra] = await encoders[extra]();
    return files;
  },
};

export type DatasetApi = typeof api;
expose(api);
