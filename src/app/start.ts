// Start-up: loads the model, then opens the link in the address bar, or saved work, or the first example.
import { isEmpty } from "../confignet/parameters";
import { readLink } from "../document/link";
import { inspectLink } from "../document/link-text";
import { fragmentOf } from "../document/sharing";
import type { Work } from "../document/work";
import { createEditor } from "../editor/create-editor";
import { type EditorStatus, type TaskContext, isCancelled } from "../editor/status";
import { BACKENDS } from "../render/scene";
import { clearFragment, stateOfTab } from "./address";
import { storageFailure } from "./autosave";
import { type EditorPage, createPage } from "./page";
import { exclusively } from "./storage/database";
import { migrate } from "./storage/migration";
import { listSaved } from "./storage/works";

const query = new URLSearchParams(location.search);
const askedModel = query.get("model") ?? undefined;

function modelOfLink(fragment = location.hash): string | undefined {
  try {
    return inspectLink(fragment).model;
  } catch {
    return undefined;
  }
}

/** A download that fails shows its message, and this waits for the retry. */
export async function startPage(status: EditorStatus): Promise<EditorPage> {
  for (;;) {
    try {
      const backend = BACKENDS.find((name) => name === query.get("backend"));
      const assets = new URL(".", location.href);
      return createPage(
        await createEditor({
          assets,
          model: modelOfLink() ?? askedModel,
          backend,
          status,
          interactive: true,
          cache: true,
        }),
      );
    } catch (error) {
      await new Promise<void>((retry) => status.report(error, { retry, lasting: true }));
    }
  }
}

async function firstWork({ editor, autosave, workFor }: EditorPage, task: TaskContext): Promise<Work> {
  const { model, status } = editor;
  const fragment = location.hash.slice(1);
  const tab = stateOfTab();
  if (askedModel && askedModel !== model.manifest.id && !modelOfLink())
    status.report(new Error(`This copy of Mien does not have model ${askedModel}, so it opened its usual one.`));
  const orReport = async <T>(make: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await make();
    } catch (error) {
      if (isCancelled(error)) throw error;
      status.report(error);
      return undefined;
    }
  };
  const link = fragment ? await orReport(() => readLink(model, fragment)) : undefined;
  if (link?.personal) clearFragment();
  await exclusively(migrate).catch((error: unknown) =>
    status.report(
      `This browser’s storage is ${storageFailure(error)}, so some earlier work is not in Recent yet. It is kept.`,
    ),
  );
  const all = (await listSaved("work").catch(() => [])).filter((summary) => summary.model === model.manifest.id);
  const ofTab = all.find(({ id }) => id === tab.work);
  // A link with a face needs nothing else, unless it is only this tab's own address after a reload.
  const summary = link?.origin ? (ofTab && isEmpty(ofTab.files) ? ofTab : undefined) : (ofTab ?? all.at(0));
  const saved = summary && (await orReport(() => autosave.load(summary, task)));
  if (!link || (saved && !saved.personal && fragmentOf(model, saved) === fragment))
    return saved ?? editor.exampleWork(0);
  return workFor(link, saved, tab.name);
}

/** A link that arrives while the first work is opening waits for it, and then takes its place. */
function followLinks({ editor, updateAddress, workFor }: EditorPage, opened: Promise<unknown>): void {
  const { model, status } = editor;
  addEventListener("hashchange", ({ newURL }) => {
    const fragment = new URL(newURL).hash.slice(1);
    if ((modelOfLink(fragment) ?? model.manifest.id) !== model.manifest.id) return location.reload();
    updateAddress();
    if (fragment)
      status.attempt(() => opened.then(() => editor.open(() => workFor(readLink(model, fragment), editor.work()))));
  });
}

/** Resolves once there is a live face. */
export async function openFirstWork(page: EditorPage): Promise<void> {
  const { editor } = page;
  // Refining takes over a gigabyte on the GPU, which would end a phone's tab.
  if (!matchMedia("(pointer: coarse)").matches) editor.refineWhenFast();
  const opened = editor
    .open((task) => firstWork(page, task))
    .catch(async (error: unknown) => {
      // If saved work fails or the user cancels it, the editor still needs a face.
      if (!editor.doc.store.getState().work) await editor.openExample(0);
      editor.status.report(error);
    });
  followLinks(page, opened);
  await opened;
  await page.settle();
  import("./offline").then(({ prepareOffline }) => prepareOffline(editor)).catch(() => undefined);
}
