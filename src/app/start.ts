// Start-up: loads the model, then opens the link in the address bar, or saved work, or the first example.
import { inspectLink, readLink } from "../document/link";
import { listWork } from "../document/storage";
import type { Work } from "../document/work";
import { loadModel } from "../confignet/model";
import { fetchExamples } from "../confignet/files";
import { clearFragment, followInAddress, fragmentOf, stateOfTab, updateAddress } from "./address";
import { followDocument } from "../editor/drawing";
import { findModel } from "../editor/model-source";
import { exampleWork, openLink, replaceWork, restoreWork, workFromLink } from "../editor/opening";
import { refineWhenFast } from "../editor/refining";
import { keepSaved } from "./autosave";
import { doc, loaded, session } from "../editor/state";
import { type Progressing, attempt, isCancelled, report } from "../editor/tasks";
import { startRenderer } from "../editor/workers";

const askedModel = new URLSearchParams(location.search).get("model");

function modelOfLink(fragment = location.hash): string | undefined {
  try {
    return inspectLink(fragment).model;
  } catch {
    return undefined;
  }
}

export async function load(): Promise<void> {
  const show = (done?: number): void =>
    session.setState({ tasks: { model: { label: "Downloading the face model", done } } });
  show();
  try {
    if (!isSecureContext) throw new Error("Mien needs a secure address: open it over https, or at localhost.");
    const source = await findModel(modelOfLink() ?? askedModel);
    session.setState({ source });
    const [model, examples] = await Promise.all([
      loadModel(source),
      fetchExamples(source),
      startRenderer(source, show),
    ]);
    session.setState({ model, examples });
  } finally {
    session.setState({ tasks: {} });
  }
}

async function firstWork(task: Progressing): Promise<Work> {
  const { model } = loaded();
  const fragment = location.hash.slice(1);
  const tab = stateOfTab();
  if (askedModel && askedModel !== model.manifest.id && !modelOfLink())
    report(new Error(`This copy of Mien does not have model ${askedModel}, so it opened its usual one.`));
  const orReport = async <T>(make: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await make();
    } catch (error) {
      if (isCancelled(error)) throw error;
      report(error);
      return undefined;
    }
  };
  const link = fragment ? await orReport(() => readLink(model, fragment)) : undefined;
  if (link?.personal) clearFragment();
  const all = (await listWork().catch(() => [])).filter((summary) => summary.model === model.manifest.id);
  const ofTab = all.find(({ id }) => id === tab.work);
  // A link with a face needs nothing else, unless it is only this tab's own address after a reload.
  const summary = link?.origin ? (ofTab?.files.length ? undefined : ofTab) : (ofTab ?? all.at(0));
  const saved = summary && (await orReport(() => restoreWork(summary.id, task)));
  const fallback = (): Work => saved ?? exampleWork(0);
  return !link || (saved && !saved.personal && fragmentOf(saved) === fragment)
    ? fallback()
    : workFromLink(link, fallback, tab.name);
}

/** A link that arrives while the first work is opening waits for it, and then takes its place. */
function followLinks(opened: Promise<unknown>): void {
  addEventListener("hashchange", ({ newURL }) => {
    const fragment = new URL(newURL).hash.slice(1);
    const { id } = loaded().model.manifest;
    if ((modelOfLink(fragment) ?? id) !== id) return location.reload();
    updateAddress();
    if (fragment) attempt(opened.then(() => openLink(fragment)));
  });
}

/** Resolves once there is a live face. A download that fails shows its message, and this waits for the retry. */
export async function start(): Promise<void> {
  for (let done = false; !done;) {
    done = await load().then(
      () => true,
      (error: unknown) => new Promise<false>((resolve) => report(error, () => resolve(false))),
    );
  }
  followDocument();
  keepSaved();
  followInAddress();
  refineWhenFast();
  // If the user cancels their saved work, the editor still needs a face.
  const opened = replaceWork(firstWork).catch(() => doc.store.getState().work ?? replaceWork(() => exampleWork(0)));
  followLinks(opened);
  await opened;
  import("./offline").then(({ prepareOffline }) => prepareOffline()).catch(() => undefined);
}
