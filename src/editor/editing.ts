import { type Theta, filterTheta } from "../confignet/parameters";
import { gazeAtCamera } from "../document/gaze";
import { faceStateOf, hiddenWarnings, leftOutWarnings, withChanges, withValues } from "../document/values";
import { type Work, indexOfFace, selectedFace, withSpots } from "../document/work";
import { isOfPicture } from "../edits/catalogue";
import type { FaceState } from "../edits/face-state";
import { type Changes, absoluteTargets, idsOf } from "../edits/targets";
import type { Core } from "./core";

/** Values for a face, or the same worked out from the face that they land on. */
export type ValuesFor = Theta | ((face: FaceState) => Theta);

export interface EditOptions {
  /** Whether these very values were chosen, so that they travel as they are. Without it, targets stay as they were. */
  absolute?: boolean;
  /** Whether they come from a photo, or from a face that does. */
  personal?: boolean;
}

/** Each edit is one undo step, or part of the current gesture's. It resolves to the warnings that it showed. */
export function createEditing({ model, doc, session, status, photos, work: current }: Core) {
  /** Changes the face that the user last chose: at once, or as soon as that face has been read. */
  async function edit(change: (work: Work) => [next: Work, ids: string[], warnings?: string[]]): Promise<string[]> {
    const { pendingFace } = session.getState();
    if (pendingFace) await pendingFace.read;
    const work = current();
    const selected = pendingFace ? indexOfFace(work, pendingFace.mesh) : work.selected;
    if (selected < 0) throw new DOMException("That face is no longer open.", "AbortError");
    const before = selected === work.selected ? work : { ...work, selected };
    const [next, ids, leftOut = []] = change(before);
    const warnings = [...leftOut, ...hiddenWarnings(next, ids, photos.missingTraits(next))];
    if (next !== before) {
      status.expectSuccess()();
      doc.edit(() => ({ ...next, selected: work.selected }));
    }
    if (!session.getState().generatorView) status.notify(warnings.join(" "));
    return warnings;
  }

  const setValues = (given: ValuesFor, { absolute, personal }: EditOptions = {}): Promise<string[]> =>
    edit((work) => {
      // A drag is worked out from where it began, so that touching a limit on the way loses nothing.
      const base = doc.store.getState().gesture?.before ?? work;
      const values =
        typeof given === "function" ? given(faceStateOf(model, base.selected === work.selected ? base : work)) : given;
      const next = withValues(
        model,
        work,
        values,
        absolute === undefined ? undefined : absolute ? absoluteTargets(values) : {},
      );
      return [personal && next !== work ? { ...next, personal } : next, Object.keys(values)];
    });

  return {
    setValues,

    /** Returns the chosen parameters to their start. */
    reset: (isChosen: (id: string) => boolean): Promise<string[]> =>
      setValues(({ start }) => filterTheta(start, isChosen), { absolute: false }),

    /** Returns the selected face to its start, with its healed spots. The picture's own parameters stay. */
    resetFace: (): Promise<string[]> =>
      edit((work) => {
        const own = filterTheta(selectedFace(work).start, (id) => !isOfPicture(id));
        return [withSpots(withValues(model, work, own, {}), undefined), []];
      }),

    lookAtCamera: (): Promise<string[]> =>
      edit((work) => {
        const values = gazeAtCamera(model, work);
        return [withValues(model, work, values, {}), Object.keys(values)];
      }),

    applyChanges: (changes: Changes): Promise<string[]> =>
      edit((work) => [withChanges(model, work, changes), idsOf(changes), leftOutWarnings(model, work, changes)]),
  };
}
