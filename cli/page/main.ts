// The page that the `mien` command drives: the editor's workers without its interface.
import { findModel } from "../../src/editor/model-source";
import { session } from "../../src/editor/state";
import { loadModel } from "../../src/confignet/model";
import { type Actions, actions } from "./actions";
import { type BlobTransport, swapFiles } from "./blob-transport";

export interface Request {
  action: keyof Actions;
  args: unknown[];
  /** Where large files in the result are posted. */
  uploadPath: string;
}

const ready = findModel(new URLSearchParams(location.search).get("model")).then(async (source) =>
  session.setState({ source, model: await loadModel(source), unattended: true }),
);

/** A failure is returned as its message, which a rejection would bury in a stack trace. */
async function perform({ action, args, uploadPath }: Request): Promise<{ result?: unknown; failure?: string }> {
  const transport: BlobTransport = {
    send: async (file) => (await fetch(uploadPath, { method: "POST", body: file })).text(),
    receive: async (path) => (await fetch(path)).blob(),
  };
  try {
    await ready;
    const run = actions[action] as (...args: unknown[]) => unknown;
    return { result: await swapFiles(await run(...((await swapFiles(args, transport)) as unknown[])), transport) };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}

declare global {
  interface Window {
    mienBatch: typeof perform;
  }
}

window.mienBatch = perform;
