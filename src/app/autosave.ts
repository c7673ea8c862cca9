// Keeps the open work in this browser's storage.
import { Mutex, debounce, once, throttle } from "es-toolkit";
import { forgetWork, loadWork, saveThumbnail, saveWork } from "../document/storage";
import { type Work, isEdited } from "../document/work";
import { setWorkOfTab } from "./address";
import { sceneOf } from "../editor/scenes";
import { doc, loaded } from "../editor/state";
import { notify, report } from "../editor/tasks";
import { render } from "../editor/workers";

/** Where one opening of a work is saved. */
interface Slot {
  id: string;
  /** The stamp of its record when this tab last read or wrote it, and the work that it held. */
  savedAt?: number;
  saved?: WeakRef<Work>;
  forgotten?: boolean;
  warned?: boolean;
}

/** By the id of the work, which is new at each opening. */
const slots = new Map<string, Slot>();
const mutex = new Mutex();
/** Pages that only borrow the editor's actions save nothing. */
let enabled = false;

function slotOf({ id }: Work): Slot {
  const slot = slots.get(id) ?? { id };
  slots.set(id, slot);
  return slot;
}

export async function loadSaved(id: string): Promise<Work> {
  const stored = await loadWork(loaded().model, id);
  const work = { ...stored.work, id: crypto.randomUUID() };
  slots.set(work.id, { id, savedAt: stored.savedAt, saved: new WeakRef(work) });
  return work;
}

const updateThumbnail = debounce((id: string, work: Work) => {
  void render((api) => api.thumbnail(sceneOf(work), 128))
    .then((picture) => saveThumbnail(id, picture))
    .catch(() => undefined);
}, 500);

/** Without this, a browser that is short of room may delete a photo unasked. Firefox asks the user. */
const askToPersist = once(() => void navigator.storage.persist().catch(() => undefined));

async function write(work: Work, slot: Slot): Promise<void> {
  // An untouched example or seed is not work: it can be had again.
  const worthKeeping = slot.savedAt !== undefined || work.personal || isEdited(work);
  if (slot.forgotten || slot.saved?.deref() === work || !worthKeeping) return;
  const savedAt = await saveWork({ ...work, id: slot.id }, slot.savedAt);
  if (savedAt === undefined) {
    slot.id = crypto.randomUUID();
    if (doc.store.getState().work?.id === work.id) setWorkOfTab(slot.id);
    notify("This was also changed in another tab. Both versions are in Recent.");
    return write(work, slot);
  }
  Object.assign(slot, { savedAt, saved: new WeakRef(work), warned: false });
  if (work.photo) askToPersist();
  updateThumbnail(slot.id, work);
}

async function inTurn(action: () => Promise<void>): Promise<void> {
  await mutex.acquire();
  await action().finally(() => mutex.release());
}

/** Resolves once the open work is stored, or the user has been told that it is not. */
export async function save(): Promise<void> {
  const { work } = doc.store.getState();
  if (work) await keep(work);
}

async function keep(work: Work): Promise<void> {
  if (!enabled) return;
  const slot = slotOf(work);
  await inTurn(() => write(work, slot)).catch((error: unknown) => {
    if (slot.warned) return;
    slot.warned = true;
    const cause = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
    report(
      new Error(
        `This browser’s storage is ${cause}, so your work is not being saved. You can go on editing; export what you want to keep.`,
      ),
    );
  });
}

export const forget = (ids: string[]): Promise<void> =>
  inTurn(async () => {
    await forgetWork(ids);
    for (const slot of slots.values()) slot.forgotten ||= ids.includes(slot.id);
  });

export const isForgotten = (work: Work): boolean => slotOf(work).forgotten === true;

export function keepSaved(): void {
  enabled = true;
  const saveSoon = throttle(() => void save(), 400);
  doc.store.subscribe(({ work, gesture }, before) => {
    if (work && work.id !== before.work?.id) {
      if (before.work) void keep(before.work);
      setWorkOfTab(slotOf(work).id);
    }
    if (gesture) saveSoon();
    else void save();
  });
}
