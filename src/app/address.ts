// The address bar follows a generated face, and never shows one from a photo.
import { attempt, debounce, isEqual, pick, throttle } from "es-toolkit";
import { fragmentOf } from "../document/sharing";
import type { Editor } from "../editor/create-editor";
import type { Changes } from "../edits/targets";

const UPDATE_EVERY_MS = 250;
const RETRY_MS = 1000;

/** What a reload needs to know, beyond the address. */
interface TabState {
  /** The id that the current work is saved under. */
  work?: string;
  name?: string;
  /** The edits of a link that are waiting for a photo. */
  waiting?: Changes;
}

export const stateOfTab = (): TabState => (history.state as TabState | null) ?? {};

export const clearFragment = (): void => history.replaceState(history.state, "", location.pathname + location.search);

/** Work that was made with another model needs a fresh page. */
export function reloadWith(model: string, work: string): void {
  history.replaceState({ ...stateOfTab(), work }, "", `${location.pathname}?model=${model}`);
  location.reload();
}

export function followInAddress({ model, doc }: Editor) {
  let kept = pick(stateOfTab(), ["work", "waiting"]);

  /** Past 100 changes in ten seconds Safari throws, and later Chromium ignores them. So it tries until one is taken. */
  function update(change: typeof kept = {}): void {
    kept = { ...kept, ...change };
    const { work } = doc.store.getState();
    if (!work) return;
    const hash = work.personal ? "" : `#${fragmentOf(model, work)}`;
    const state: TabState = { ...kept, name: work.personal ? undefined : work.name };
    const isCurrent = (): boolean => location.hash === hash && isEqual(history.state, state);
    if (!isCurrent()) attempt(() => history.replaceState(state, "", location.pathname + location.search + hash));
    if (!isCurrent()) retry();
  }
  const retry = debounce(() => update(), RETRY_MS);

  const updateSoon = throttle(() => update(), UPDATE_EVERY_MS);
  doc.store.subscribe(({ gesture }) => gesture ?? updateSoon());
  return update;
}
