import { partition } from "es-toolkit";
import { createStore } from "zustand/vanilla";
import type { Work } from "./work";

const UNDO_STEPS = 500;

/** A work, and the states that undo and redo lead to. */
export interface WorkHistory {
  work: Work;
  past: Work[];
  future: Work[];
}

export interface DocumentState extends Partial<WorkHistory> {
  /** The document's other works, each with its own history. The one shown last comes last. */
  others: WorkHistory[];
  /** Present during a drag, with the work as it was when that began. */
  gesture?: { before: Work; moved: boolean };
}

/** Several works, of which one is current. Undo covers every edit of a work, and stays with that work. */
export function createDocument() {
  const store = createStore<DocumentState>(() => ({ others: [] }));
  const { getState, setState } = store;

  function histories(): WorkHistory[] {
    const { work, past = [], future = [], others } = getState();
    return work ? [...others, { work, past, future }] : others;
  }

  const showLast = (all: WorkHistory[]): void => setState({ ...all.at(-1), others: all.slice(0, -1) });

  function travel(from: "past" | "future", to: "past" | "future"): void {
    const { work, [from]: source = [], [to]: target = [] } = getState();
    const next = source.at(-1);
    if (!work || !next) return;
    // A step shows the face that it changed, in both directions.
    const left = work.faces.length === next.faces.length ? { ...work, selected: next.selected } : work;
    setState({ work: next, [from]: source.slice(0, -1), [to]: [...target, left], gesture: undefined });
  }

  function endGesture(): void {
    if (getState().gesture) setState({ gesture: undefined });
  }

  return {
    store,

    /** Makes a work current, adding it if it is new. Of the others, only those that `keep` returns stay. */
    show(work: Work, keep = (others: WorkHistory[]): WorkHistory[] => others): void {
      const [[known], others] = partition(histories(), (history) => history.work.id === work.id);
      endGesture();
      showLast([...keep(others), known ?? { work, past: [], future: [] }]);
    },

    /** Drops works that are not current. */
    close: (isClosed: (work: Work) => boolean): void =>
      setState({ others: getState().others.filter(({ work }) => !isClosed(work)) }),

    select(selected: number): void {
      const { work } = getState();
      if (work && work.selected !== selected) setState({ work: { ...work, selected }, gesture: undefined });
    },

    /** A change that undo passes over, such as a newly encoded face. It is made to every state of every work. */
    amend: (change: (work: Work) => Work): void =>
      showLast(
        histories().map(({ work, past, future }) => ({
          work: change(work),
          past: past.map(change),
          future: future.map(change),
        })),
      ),

    /** One undo step, or part of the current gesture's. */
    edit(change: (work: Work) => Work): void {
      const { work, past = [], gesture } = getState();
      const next = work && change(work);
      if (!work || next === work) return;
      const steps = gesture?.moved ? past : [...past.slice(1 - UNDO_STEPS), work];
      setState({ work: next, past: steps, future: [], gesture: gesture && { ...gesture, moved: true } });
    },

    beginGesture(): void {
      const { work, gesture } = getState();
      if (work && !gesture) setState({ gesture: { before: work, moved: false } });
    },
    endGesture,
    undo: (): void => travel("past", "future"),
    redo: (): void => travel("future", "past"),
  };
}

export type DocumentStore = ReturnType<typeof createDocument>;
