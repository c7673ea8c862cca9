// Draws the samples of a data set, for the page and for the command line.
import type { DatasetRecord, Extra } from "../dataset/layout";
import type { MadeSample } from "../dataset/write";
import type { Core } from "./core";
import type { EditorDrawing } from "./drawing";

export function createSampling({ source, model, session, workers, latentGan }: Core, { drawLatent }: EditorDrawing) {
  return {
    /** Checks the options. */
    async describeDataset(input: unknown, extras: Extra[]): Promise<DatasetRecord> {
      await workers.renderer();
      // In the worker, because the checks would add to the page's first download.
      const { call, close } = workers.start("data set");
      const options = await call((api) => api.parseDatasetOptions(input, model.parameters)).finally(close);
      return { ...options, extras, model: model.manifest.id, backend: session.getState().backend ?? "" };
    },

    openSampler(record: DatasetRecord) {
      const { call, close } = workers.start("data set");
      const started = latentGan().then((gan) => call((api) => api.start(source, gan, record)));

      async function make(identity: number, index: number, draw: boolean): Promise<MadeSample> {
        await started;
        const { latent, theta, lb } = await call((api) => api.sample(identity, index));
        if (!draw) return { theta, lb, files: {} };
        const frame = await drawLatent(latent);
        // Backends round differently, and the record names one.
        if (session.getState().backend !== record.backend) throw new Error(`Drawing with ${record.backend} failed.`);
        return { theta, lb, files: await call((api) => api.encode(frame, theta, record.extras)) };
      }
      return { make, close };
    },
  };
}
