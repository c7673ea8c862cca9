// Links, and the address bar, which follows a generated face and never shows one from a photo.
import { attempt, debounce, isEqual, throttle } from "es-toolkit";
import { writeLink } from "../document/link";
import { type Work, differencesOf, selectedFace, withoutIdentity } from "../document/work";
import { doc, loaded } from "../editor/state";

export function fragmentOf(work: Work, withFace = !work.personal): string {
  const differences = differencesOf(work);
  return writeLink(
    loaded().model,
    withFace
      ? { origin: selectedFace(work).origin, personal: work.personal, differences }
      : { personal: false, differences: withoutIdentity(differences) },
  );
}

/** Without the query: a forced backend is for this device only. */
export const linkTo = (work: Work, withFace?: boolean): string =>
  `${location.origin}${location.pathname}#${fragmentOf(work, withFace)}`;

/** What a reload needs to know, beyond the address. */
interface TabState {
  /** The id that the open work is saved under. */
  work?: string;
  name?: string;
}

export const stateOfTab = (): TabState => (history.state as TabState | null) ?? {};

let savedAs: string | undefined;

/** Past 100 changes in ten seconds Safari throws, and later Chromium ignores them. So it tries until one is taken. */
export function updateAddress(): void {
  const { work } = doc.store.getState();
  if (!work) return;
  const hash = work.personal ? "" : `#${fragmentOf(work)}`;
  const state: TabState = { work: savedAs, name: work.personal ? undefined : work.name };
  const current = (): boolean => location.hash === hash && isEqual(history.state, state);
  if (!current()) attempt(() => history.replaceState(state, "", location.pathname + location.search + hash));
  if (!current()) tryAgain();
}

const tryAgain = debounce(updateAddress, 1000);

export function setWorkOfTab(id: string): void {
  savedAs = id;
  updateAddress();
}

export const clearFragment = (): void => history.replaceState(history.state, "", location.pathname + location.search);

/** Work that was made with another model needs a fresh page. */
export function reloadWith(model: string, work: string): void {
  history.replaceState({ work }, "", `${location.pathname}?model=${model}`);
  location.reload();
}

export function followInAddress(): void {
  const update = throttle(updateAddress, 250);
  doc.store.subscribe(({ gesture }) => gesture ?? update());
}
