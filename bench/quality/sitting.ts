// One photo's largest face, opened and edited by the editor's own code, in Node.
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs";
import { IDENTITY } from "../../src/base/geometry";
import { FRAME } from "../../src/base/mesh";
import type { Theta } from "../../src/confignet/parameters";
import { RealEncoder } from "../../src/confignet/real-encoder";
import { createFace } from "../../src/document/work";
import { createCompositor } from "../../src/edits/compositor";
import { createSkinMesh } from "../../src/edits/shared/skin-mesh";
import type { Pixels } from "../../src/image/pixels";
import { Pyramid } from "../../src/image/pyramid";
import { createPlan } from "../../src/networks/plan";
import { TfjsGenerator } from "../../src/networks/tfjs/generator";
import { FaceRenderer } from "../../src/render/face-renderer";
import { paint } from "../../src/render/paint/paint";
import { analyseFace, landmarksOfFrame } from "../../src/vision/analysis";
import { findFaces } from "../../src/vision/find";
import { manifest, readFaceNetworks, readModel, readWeights } from "../node";

await tf.setBackend("wasm");
export const model = readModel();
export const networks = readFaceNetworks();
export const plan = createPlan(manifest);
export const weights = readWeights("generator");
export const generator = new TfjsGenerator(plan, weights);
export const encoder = new RealEncoder(readWeights("realEncoder"), plan.slope);
const skin = createSkinMesh(model);

export async function sit(pixels: Pixels) {
  const photo = new Pyramid(pixels);
  const [mesh, ...others] = (await findFaces(networks, photo, async () => undefined)).map((found) => found.mesh);
  if (!mesh) return undefined;
  const study = await analyseFace(networks, encoder, manifest.imageSize, photo, mesh, others);
  const { aligned } = study;
  const face = createFace(model, study.latent);
  const subject = new FaceRenderer(
    model,
    skin,
    { draw: (_, latent) => generator.draw(latent) },
    { ...face, key: face.id },
  );
  const { frame } = await subject.unedited();
  const compositor = createCompositor(model, skin, aligned, face.start, {
    frame,
    mesh: landmarksOfFrame(networks, frame, aligned.mesh),
  });
  const layers = async (changed: Theta) => compositor.layers(changed, await subject.draw(changed, true));
  return {
    ...study,
    face,
    frame,
    others,
    layers,
    landmarks: compositor.landmarks,
    /** The generator's own picture of an edit. */
    draw: async (changed: Theta) => (await subject.draw(changed, false)).face?.frame ?? frame,
    async edit(changed: Theta): Promise<Pixels> {
      const picture = { ...pixels, data: pixels.data.slice() };
      paint(picture, await layers(changed), IDENTITY);
      return picture;
    },
    /** Where the original was cropped. */
    cropOf: (picture: Pixels): Float32Array => new Pyramid(picture).sample(aligned.toPhoto, FRAME, "reflect"),
  };
}

export type Sitting = NonNullable<Awaited<ReturnType<typeof sit>>>;
