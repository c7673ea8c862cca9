import { type PointerEvent, useState } from "react";
import { useStore } from "zustand";
import type { FaceState } from "../edits/controls/dials";
import { limitsFor } from "../edits/controls/limits";
import type { DocumentState } from "../document/store";
import { type Work, selectedFace, thetaOf } from "../document/work";
import { type Session, currentWork, doc, loaded, session } from "../editor/state";
import type { Theta } from "../confignet/parameters";
import { memoize } from "../base/memo";

export const useSession = <T>(select: (state: Session) => T): T => useStore(session, select);

export const useDocument = <T>(select: (state: DocumentState) => T): T => useStore(doc.store, select);

/** For components that are shown only while there is a work. */
export const useWork = <T>(select: (work: Work) => T): T => useStore(doc.store, () => select(currentWork()));

const limitsOf = memoize((start: Theta, inPhoto: boolean) => limitsFor(loaded().model, start, inPhoto));

export const faceStateOf = memoize((work: Work): FaceState => {
  const { start } = selectedFace(work);
  return { start, theta: thetaOf(work), limits: limitsOf(start, work.photo !== undefined) };
});

export const currentFace = (): FaceState => faceStateOf(currentWork());

/** The work as it was when the last gesture ended, for what is too costly to follow a drag. */
export function useRestingWork(): Work {
  const [resting, setResting] = useState(currentWork);
  const work = useDocument(({ work, gesture }) => (gesture ? undefined : work));
  if (work && work !== resting) setResting(work);
  return work ?? resting;
}

/** Makes all changes one undo step, until one of these events reaches the window. */
function beginGesture(...until: (keyof WindowEventMap)[]): void {
  doc.beginGesture();
  const done = new AbortController();
  const end = (): void => {
    done.abort();
    doc.endGesture();
  };
  for (const type of until) addEventListener(type, end, { signal: done.signal });
}

export function beginPointerGesture({ button }: PointerEvent): void {
  if (!button) beginGesture("pointerup", "pointercancel");
}

export const beginKeyGesture = (): void => beginGesture("keyup", "blur");
