// Keeps an editor's works in this browser's storage, until they are forgotten.
import { Mutex, debounce, once, throttle } from "es-toolkit";
import { createStore } from "zustand/vanilla";
import { type Work, isEdited } from "../document/work";
import type { Editor } from "../editor/create-editor";
import type { Message, TaskContext } from "../editor/status";
import type { Summary } from "./storage/rows";
import { type Slot, deleteSaved, loadWork, saveThumbnail, saveWork } from "./storage/works";

export const SAVED_THUMBNAIL_SIZE = 128;
const SAVE_EVERY_MS = 400;
const THUMBNAIL_DELAY_MS = 500;

interface Tracked extends Slot {
  /** The state of the work that its record holds. */
  saved?: WeakRef<Work>;
  forgotten?: boolean;
}

export const storageFailure = (error: unknown): string =>
  error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";

/** `onSlot` is told the id that the current work is saved under. */
export function createAutosave(editor: Editor, onSlot: (id: string) => void) {
  const { model, doc, status } = editor;
  /** By the id of the work, which is new at each opening. */
  const slots = new Map<string, Tracked>();
  const mutex = new Mutex();
  const otherTabs = new BroadcastChannel("mien-forgotten");
  /** The ids that were last forgotten, in any tab. */
  const forgotten = createStore<{ ids: string[] }>(() => ({ ids: [] }));
  let warning: Message | undefined;
  let opening: { id: string; signal: AbortSignal } | undefined;

  function slotOf({ id }: Work): Tracked {
    const slot = slots.get(id) ?? { id };
    slots.set(id, slot);
    return slot;
  }

  const drawThumbnail = (work: Work, soon: boolean): Promise<void> =>
    editor
      .thumbnail(work, SAVED_THUMBNAIL_SIZE, { soon })
      .then((picture) => saveThumbnail(slotOf(work).id, picture))
      .catch(() => undefined);
  const updateThumbnail = debounce((work: Work) => void drawThumbnail(work, false), THUMBNAIL_DELAY_MS);

  /** Without this, a browser that is short of room may delete a photo unasked. Firefox asks the user. */
  const askToPersist = once(() => void navigator.storage.persist().catch(() => undefined));

  /** Returns whether it made a new record. */
  async function write(work: Work, slot: Tracked): Promise<boolean> {
    // An untouched example or seed is not work: it can be had again.
    const worthKeeping = slot.savedAt !== undefined || work.personal || isEdited(work);
    if (slot.forgotten || slot.saved?.deref() === work || !worthKeeping) return false;
    const next = await saveWork(model, work, slot);
    if (next === "forgotten") {
      status.attempt(() => close([slot.id], true));
      return false;
    }
    const [isFirst, moved] = [slot.savedAt === undefined, next.id !== slot.id];
    Object.assign(slot, next, { saved: new WeakRef(work) });
    if (warning) status.dismiss(warning);
    warning = undefined;
    if (moved && doc.store.getState().work?.id === work.id) onSlot(slot.id);
    if (moved && !isFirst) status.notify("This was also changed in another tab. Both versions are in Recent.");
    if (work.photo) askToPersist();
    if (!isFirst && !moved) updateThumbnail(work);
    return isFirst || moved;
  }

  async function keep(work: Work): Promise<void> {
    await mutex.acquire();
    try {
      if (await write(work, slotOf(work))) await drawThumbnail(work, true);
    } catch (error) {
      const text = `This browser’s storage is ${storageFailure(error)}, so your work is not being saved. You can go on editing; export what you want to keep.`;
      warning ??= status.report(text, { lasting: true });
    } finally {
      mutex.release();
    }
  }

  /** Resolves once the current work is stored, or the user has been told that it is not. */
  async function save(): Promise<void> {
    const { work } = doc.store.getState();
    if (work) await keep(work);
  }

  /** A forgotten work leaves the document, or the next edit would have nowhere to be saved. */
  async function close(ids: string[], elsewhere: boolean): Promise<void> {
    for (const slot of slots.values()) slot.forgotten ||= ids.includes(slot.id);
    forgotten.setState({ ids });
    if (opening && ids.includes(opening.id) && !opening.signal.aborted) status.cancel("open");
    const isForgotten = (work: Work): boolean => slotOf(work).forgotten === true;
    const { work } = doc.store.getState();
    const isOpen = work && isForgotten(work);
    if (isOpen) await editor.openExample(0);
    doc.close(isForgotten);
    if (isOpen && elsewhere) status.notify("That work was forgotten in another tab, so it is closed here too.");
  }

  const saveSoon = throttle(() => void save(), SAVE_EVERY_MS);
  doc.store.subscribe(({ work, gesture }, before) => {
    if (work && work.id !== before.work?.id) {
      const left = before.work;
      // The photo is held until its last thumbnail is drawn.
      if (left) void editor.photos.holding(left.photo?.id, () => keep(left).then(updateThumbnail.flush));
      onSlot(slotOf(work).id);
      opening = undefined;
    }
    if (gesture) saveSoon();
    else void save();
  });
  otherTabs.onmessage = ({ data }: MessageEvent<string[]>) => status.attempt(() => close(data, true));

  return {
    save,
    forgotten,

    /** The current work is not read again if it is that one and nobody else has changed it: edits may be on their way. */
    async load({ id, savedAt }: Pick<Summary, "id" | "savedAt">, { signal, progress }: TaskContext): Promise<Work> {
      const current = doc.store.getState().work;
      const own = current && slotOf(current);
      if (current && own?.id === id && (own.savedAt ?? 0) >= savedAt) return current;
      progress("Opening your saved work");
      const stored = await loadWork(model, id);
      slots.set(stored.work.id, { id, savedAt: stored.savedAt, saved: new WeakRef(stored.work) });
      opening = { id, signal };
      return stored.work;
    },

    async forget(chosen: string[] | "all"): Promise<void> {
      // A first save that is under way would otherwise land afterwards.
      await save();
      const ids = await deleteSaved(chosen);
      otherTabs.postMessage(ids);
      await close(ids, false);
    },
  };
}

export type Autosave = ReturnType<typeof createAutosave>;
