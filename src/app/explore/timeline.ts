// The animation's states. They are saved, and go when their photo or face is forgotten.
import { uniqBy } from "es-toolkit";
import { createStore } from "zustand/vanilla";
import { memoize } from "../../base/memo";
import type { Work } from "../../document/work";
import { SAVED_THUMBNAIL_SIZE } from "../autosave";
import type { EditorPage } from "../page";
import { listSaved, loadWork, saveThumbnail, saveWork, withThumbnails } from "../storage/works";

export interface AnimationState {
  id: string;
  work: Work;
  picture?: Blob;
}

function createTimeline({ editor, autosave }: EditorPage) {
  const { model } = editor;
  const store = createStore<{ states: AnimationState[] }>(() => ({ states: [] }));
  const change = (update: (states: AnimationState[]) => AnimationState[]): void =>
    store.setState(({ states }) => ({ states: update(states) }));

  async function load(): Promise<void> {
    const entries = await withThumbnails(
      (await listSaved("state")).filter((entry) => entry.model === model.manifest.id),
    );
    const saved = await Promise.all(
      entries
        .reverse()
        .map(async ({ id, thumbnail }) => ({ id, work: (await loadWork(model, id)).work, picture: thumbnail })),
    );
    change((added) => uniqBy([...saved, ...added], ({ id }) => id));
  }
  // Where storage is blocked, states last as long as the page.
  load().catch(() => undefined);
  autosave.forgotten.subscribe(({ ids }) => change((states) => states.filter(({ id }) => !ids.includes(id))));

  return {
    store,
    async add(): Promise<void> {
      const [id, work] = [crypto.randomUUID(), editor.work()];
      change((states) => [...states, { id, work }]);
      const saving = saveWork(model, work, { id }, "state").catch(() => undefined);
      const picture = await editor.thumbnail(work, SAVED_THUMBNAIL_SIZE, { soon: true });
      change((states) => states.map((state) => (state.id === id ? { ...state, picture } : state)));
      if (await saving) await saveThumbnail(id, picture);
    },
    remove(id: string): void {
      change((states) => states.filter((state) => state.id !== id));
      autosave.forget([id]).catch(() => undefined);
    },
  };
}

/** Made once, so that states outlast a visit to another tab of the panel. */
export const timelineOf = memoize(createTimeline);
