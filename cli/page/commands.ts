// What the `mien` command can ask of an editor in its headless browser.
import { connect } from "../../src/base/connect";
import { lazy, memoize } from "../../src/base/memo";
import type { DatasetRecord } from "../../src/dataset/layout";
import { readLink } from "../../src/document/link";
import { choosePreset, readPresetFile } from "../../src/document/presets";
import { changesOfLink } from "../../src/document/sharing";
import { type Editor, createEditor } from "../../src/editor/create-editor";
import type { EditorOptions } from "../../src/editor/public-types";
import { parametersOf } from "../../src/edits/catalogue";
import type { Changes } from "../../src/edits/targets";
import { type BlobTransport, convertFiles } from "./blob-transport";
import type { JudgeApi } from "./judge.worker";
import judgeUrl from "./judge.worker?worker&url";

const TIMED_MS = 700;

function createActions(editor: Editor) {
  const { model, source, examples, drawLatent } = editor;
  const judge = lazy(() => connect<JudgeApi>(judgeUrl, "judging"));
  const samplerFor = memoize((record: string) => editor.openSampler(JSON.parse(record) as DatasetRecord));
  return {
    modelId: (): string => model.manifest.id,

    parameters: () => [...parametersOf(model).values()],

    async startDrawing() {
      await editor.workers.renderer();
      return editor.session.getState().backend;
    },

    /** Of the generator alone, with its pixels read back. */
    async framesASecond(): Promise<number> {
      // Each frame is another face, as the generator keeps the stages that a latent shares with the one before.
      await drawLatent(examples[examples.length - 1]);
      const began = performance.now();
      let frames = 0;
      for (; performance.now() - began < TIMED_MS; frames++) await drawLatent(examples[frames % examples.length]);
      return (1000 * frames) / (performance.now() - began);
    },

    linkChanges: (url: string): Changes => changesOfLink(model, readLink(model, url)),
    presetChanges: async (file: Blob, name?: string): Promise<Changes> =>
      choosePreset(await readPresetFile(file), name),
    edit: editor.editFile,
    align: editor.alignFile,

    describeDataset: editor.describeDataset,
    licenceNotice: editor.licenceNotice,
    sample: (record: DatasetRecord, identity: number, index: number, draw: boolean) =>
      samplerFor(JSON.stringify(record)).make(identity, index, draw),
    measure: (file: Blob) => judge().call((api) => api.measure(source, file)),
  };
}

export type Actions = ReturnType<typeof createActions>;

/** A failure is returned as its message, which a rejection would bury in a stack trace. */
export type Perform = (request: {
  action: keyof Actions;
  args: unknown[];
}) => Promise<{ result?: unknown; failure?: string }>;

/** Large files in results are posted to `uploadPath`. */
export function start(options: Pick<EditorOptions, "model" | "backend">, uploadPath: string): Perform {
  const actions = createEditor({ ...options, assets: new URL(".", location.href), lazy: true }).then(createActions);
  const transport: BlobTransport = {
    send: async (file) => (await fetch(uploadPath, { method: "POST", body: file })).text(),
    receive: async (path) => (await fetch(path)).blob(),
  };
  return async ({ action, args }) => {
    try {
      const run = (await actions)[action] as (...args: unknown[]) => unknown;
      return {
        result: await convertFiles(await run(...((await convertFiles(args, transport)) as unknown[])), transport),
      };
    } catch (error) {
      return { failure: error instanceof Error ? error.message : String(error) };
    }
  };
}
