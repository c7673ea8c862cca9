import { createStore } from "zustand/vanilla";
import type { Point } from "../base/geometry";
import type { Link } from "../document/link";
import { fragmentOf, workOfLink } from "../document/sharing";
import { leftOutWarnings, withChanges } from "../document/values";
import { type Work, isEdited } from "../document/work";
import type { Editor } from "../editor/create-editor";
import type { Changes } from "../edits/targets";
import { followInAddress, reloadWith, stateOfTab } from "./address";
import { createAutosave } from "./autosave";
import type { Summary } from "./storage/rows";

/** An editor, with what only the site gives it: the address bar, saved work, and a link's edits that wait for a photo. */
export function createPage(editor: Editor) {
  const { model, status } = editor;
  const updateAddress = followInAddress(editor);
  const autosave = createAutosave(editor, (work) => updateAddress({ work }));
  const link = createStore<{ waiting?: Changes }>(() => ({ waiting: stateOfTab().waiting }));
  link.subscribe(updateAddress);
  const dismissWaiting = (): void => link.setState({ waiting: undefined });

  async function applyWaiting(): Promise<void> {
    const { waiting } = link.getState();
    if (!waiting) return;
    dismissWaiting();
    const warnings = await editor.applyChanges(waiting);
    status.notify(["The link’s edits are on this face.", ...warnings].join(" "), !warnings.length);
  }

  return {
    editor,
    autosave,
    link,
    updateAddress,
    applyWaiting,
    dismissWaiting,

    /** Without the query: a forced backend is for this device only. */
    linkTo: (work: Work, withFace?: boolean): string =>
      `${location.origin}${location.pathname}#${fragmentOf(model, work, withFace)}`,

    async openPhoto(file: Blob, place?: Point): Promise<Work> {
      const work = await editor.openPhoto(file, { place });
      if (editor.work().id === work.id) await applyWaiting();
      return work;
    },

    /** The work to show for a link. One with only edits waits for a photo, and leaves the user's own work as it is. */
    workFor(opened: Link, own: Work | undefined, name = "Shared face"): Work {
      link.setState({ waiting: opened.origin ? undefined : opened.changes });
      if (!opened.origin)
        return own && (own.personal || isEdited(own)) ? own : withChanges(model, editor.exampleWork(0), opened.changes);
      const work = workOfLink(model, opened.origin, opened, name);
      status.notify(leftOutWarnings(model, work, { ...opened.changes, targets: {} }).join(" "));
      return work;
    },

    async openSaved(summary: Summary): Promise<void> {
      if (summary.model === model.manifest.id) await editor.open((task) => autosave.load(summary, task));
      else reloadWith(summary.model, summary.id);
    },

    /** Resolves once the document, as it is now, is saved and in the address. */
    async settle(): Promise<void> {
      await autosave.save();
      updateAddress();
    },
  };
}

export type EditorPage = ReturnType<typeof createPage>;
