import { type PointerEvent, createContext, useContext } from "react";
import { useStore } from "zustand";
import { memoize } from "../base/memo";
import { type DocumentState, createDocument } from "../document/store";
import { faceStateOf } from "../document/values";
import type { Work } from "../document/work";
import type { Session } from "../editor/core";
import type { Editor } from "../editor/create-editor";
import type { EditOptions, ValuesFor } from "../editor/editing";
import { type EditorStatus, createStatus } from "../editor/status";
import type { FaceState } from "../edits/face-state";
import type { EditorPage } from "./page";

/** `page` is absent until the model has loaded. */
export const PageContext = createContext<{ status: EditorStatus; page?: EditorPage }>({ status: createStatus() });

const NO_DOCUMENT = createDocument().store;

export const useStatus = (): EditorStatus => useContext(PageContext).status;

/** For components that are shown only once the model has loaded. */
export function usePage(): EditorPage {
  const { page } = useContext(PageContext);
  if (!page) throw new Error("Mien has not finished loading.");
  return page;
}

export const useEditor = (): Editor => usePage().editor;

export const useSession = <T>(select: (state: Session) => T): T => useStore(useEditor().session, select);

export const useDocument = <T>(select: (state: DocumentState) => T): T =>
  useStore(useContext(PageContext).page?.editor.doc.store ?? NO_DOCUMENT, select);

export const useIsRunning = (lane: string): boolean => useStore(useStatus().store, ({ tasks }) => lane in tasks);

/** For components that are shown only while there is a work. */
export function useWork<T>(select: (work: Work) => T): T {
  const editor = useEditor();
  return useStore(editor.doc.store, () => select(editor.work()));
}

/** Every slider asks at every step of a drag. */
const stateOf = memoize(faceStateOf);

export function useFace<T>(select: (face: FaceState) => T): T {
  const { model } = useEditor();
  return useWork((work) => select(stateOf(model, work)));
}

/** The work as it was when the last gesture ended, for what is too costly to follow a drag. */
export function useRestingWork(): Work {
  const editor = useEditor();
  return useStore(editor.doc.store, ({ gesture }) => gesture?.before ?? editor.work());
}

/** Edits for the page's own controls, where nobody waits for the outcome. */
export function useEdits() {
  const editor = useEditor();
  const { doc, status } = editor;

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

  return {
    set: (values: ValuesFor, options?: EditOptions): void =>
      void editor.setValues(values, options).catch(status.report),
    reset: (isChosen: (id: string) => boolean): void => void editor.reset(isChosen).catch(status.report),
    beginPointerGesture: ({ button }: PointerEvent): void =>
      void (button || beginGesture("pointerup", "pointercancel")),
    beginKeyGesture: (): void => beginGesture("keyup", "blur"),
  };
}
