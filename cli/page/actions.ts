// What the `mien` command can ask of this page.
import type { DatasetRecord } from "../../src/dataset/layout";
import { describeDataset, drawLatent, licenceNotice, openSampler } from "../../src/editor/sampling";
import { loaded, session } from "../../src/editor/state";
import { startRenderer } from "../../src/editor/workers";
import { fetchExamples } from "../../src/confignet/files";
import { lazy, memoize } from "../../src/base/memo";
import { connect } from "../../src/base/connect";
import type { JudgeApi } from "./judge.worker";
import judgeUrl from "./judge.worker?worker&url";
import { align, edit, linkDifferences, presetDifferences } from "./photos";

const TIMED_MS = 700;

const judge = lazy(() => connect<JudgeApi>(judgeUrl, "judging"));
const samplerFor = memoize((record: string) => openSampler(JSON.parse(record) as DatasetRecord));

export const actions = {
  modelId: (): string => loaded().model.manifest.id,
  parameters: () => [...loaded().model.parameters.values()],

  async startDrawing() {
    await startRenderer(loaded().source);
    return session.getState().backend;
  },

  /** Of the generator alone, with its pixels read back. */
  async framesASecond(): Promise<number> {
    // Each frame is another face, as the generator keeps the stages that a latent shares with the one before.
    const faces = await fetchExamples(loaded().source);
    await drawLatent(faces[faces.length - 1]);
    const began = performance.now();
    let frames = 0;
    for (; performance.now() - began < TIMED_MS; frames++) await drawLatent(faces[frames % faces.length]);
    return (1000 * frames) / (performance.now() - began);
  },

  linkDifferences,
  presetDifferences,
  edit,
  align,

  describeDataset,
  licenceNotice,
  sample: (record: DatasetRecord, identity: number, index: number, draw: boolean) =>
    samplerFor(JSON.stringify(record)).make(identity, index, draw),
  measure: (file: Blob) => judge().call((api) => api.measure(loaded().source, file)),
};

export type Actions = typeof actions;
