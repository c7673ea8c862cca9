import { type Work, selectedFace, withFace } from "../document/work";
import type { Stroke } from "../edits/hair/brush";
import type { Core } from "./core";

/** Corrections to the selected face's hair mask. Each is one undo step. */
export function createHairBrush({ doc }: Core) {
  const change = (next: (strokes: Stroke[]) => Stroke[] | undefined): void =>
    doc.edit((work): Work => {
      if (!work.photo) throw new Error("Only a photo’s hair has a mask to brush.");
      const face = selectedFace(work);
      const hairStrokes = next(face.hairStrokes ?? []);
      return hairStrokes === face.hairStrokes ? work : withFace(work, work.selected, { ...face, hairStrokes });
    });

  return {
    brushHair: (stroke: Stroke): void => change((strokes) => [...strokes, stroke]),
    clearHairStrokes: (): void => change(() => undefined),
  };
}
