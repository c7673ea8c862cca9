// Draws the samples of a data set, for the page and for the command line.
import { connect } from "../base/connect";
import { type DatasetRecord, type Extra, NOTICE_FILE } from "../dataset/layout";
import type { MadeSample } from "../dataset/write";
import type { Frame } from "../networks/frame";
import type { Latent } from "../networks/plan";
import { latentGan } from "./generating";
import { loaded, session } from "./state";
import { render } from "./workers";
import type { DatasetApi } from "./workers/dataset.worker";
import datasetUrl from "./workers/dataset.worker?worker&url";

const connectWorker = () => connect<DatasetApi>(datasetUrl, "data set");

export const drawLatent = (origin: Latent): Promise<Frame> =>
  render((api) => api.drawUnedited({ key: crypto.randomUUID(), origin, start: {}, changed: {} }));

/** Checks the options. The renderer must have started. */
export async function describeDataset(input: unknown, extras: Extra[]): Promise<DatasetRecord> {
  const { parameters, manifest } = loaded().model;
  const { backend = "" } = session.getState();
  // In the worker, because the checks would add to the page's first download.
  const { call, close } = connectWorker();
  const options = await call((api) => api.parseDatasetOptions(input, parameters)).finally(close);
  return { ...options, extras, model: manifest.id, backend };
}

export function openSampler(record: DatasetRecord) {
  const { call, close } = connectWorker();
  const started = latentGan().then((gan) => call((api) => api.start(loaded().source, gan, record)));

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
}

export async function licenceNotice(): Promise<string> {
  const response = await fetch(`models/${NOTICE_FILE}`);
  if (!response.ok) throw new Error(`Could not download ${NOTICE_FILE}: the server answered ${response.status}.`);
  return response.text();
}
