// The editor in Node, for tests and measurements. Its workers' services run in this thread, and sharp stands in for the
// browser's codecs.
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs";
import type { Remote } from "comlink";
import sharp from "sharp";
import { serve } from "../cli/serve";
import type { Connection } from "../src/base/connect";
import { type CoreOptions, type Editor, createEditor } from "../src/editor/create-editor";
import { createAnalysisService } from "../src/editor/workers/analysis-service";
import type { WorkerApis, WorkerHost } from "../src/editor/workers/host";
import { createRenderService } from "../src/editor/workers/render-service";
import type { Photo, Pixels } from "../src/image/pixels";
import { type StartTfjs, createGeneratorService } from "../src/render/backend/generator-service";
import { readFaceNetworks } from "./node";
import { readPixels } from "./pixels";

await tf.setBackend("wasm");
const { url, server } = await serve("public", 0);
server.unref();
// This thread also computes, so it would learn too late that an idle connection has been closed.
server.keepAliveTimeout = 0;

// A picture for the screen stays the pixels that it was made from.
Object.assign(globalThis, {
  ImageData: class {
    constructor(
      readonly data: Uint8ClampedArray,
      readonly width: number,
      readonly height: number,
    ) {}
  },
  createImageBitmap: async (pixels: Pixels) => ({ ...pixels, close: () => undefined }),
});

const decode = async (file: Blob): Promise<Photo> => ({
  ...(await readPixels(Buffer.from(await file.arrayBuffer()))),
  colorSpace: "srgb",
});

export async function pngOf({ data, width, height }: Pixels): Promise<Blob> {
  const png = await sharp(data, { raw: { width, height, channels: 4 } })
    .png({ compressionLevel: 0 })
    .toBuffer();
  return new Blob([new Uint8Array(png)], { type: "image/png" });
}

const inThisThread = <Api>(api: Api): Connection<Api> => ({
  call: async (use) => use(api as Remote<Api>),
  close: () => undefined,
});

export const networks = readFaceNetworks();
const startTfjs: StartTfjs = async (backend) =>
  backend === "wasm" ? { failed: new Promise<never>(() => undefined) } : undefined;

const SERVICES: { [Name in keyof WorkerApis]?: () => WorkerApis[Name] } = {
  photo: () => createAnalysisService({ decode, encode: pngOf, loadNetworks: async () => networks }),
  drawing: () =>
    createRenderService({ encode: pngOf, connectGenerator: () => inThisThread(createGeneratorService(startTfjs)) }),
};

export const nodeHost: WorkerHost = (name) => {
  const create = SERVICES[name];
  if (!create) throw new Error(`The ${name} worker runs only in a browser.`);
  return inThisThread(create());
};

export const createNodeEditor = (options: Partial<CoreOptions> = {}): Promise<Editor> =>
  createEditor({ assets: url, backend: "wasm", host: nodeHost, ...options });

export const exportPixels = async (editor: Editor, work = editor.work(), generatorView = false): Promise<Pixels> =>
  decode(await editor.exportWork(work, "image/png", { generatorView }));
