import { type Work, selectedFace, valuesFrom, withValues } from "../document/work";
import type { Theta } from "../confignet/parameters";
import { EXPORT_TYPES, type ExportType } from "../image/formats";
import { refined } from "./refining";
import { sceneOf } from "./scenes";
import { currentWork, doc, loaded, session } from "./state";
import { notify } from "./tasks";
import { render } from "./workers";

export const setValues = (values: Theta): void => doc.edit((work) => withValues(loaded().model, work, values));

export function resetValues(ids: string[]): void {
  const { start } = selectedFace(currentWork());
  setValues(Object.fromEntries(ids.map((id) => [id, start[id]])));
}

export function applyDifferences(differences: Theta): void {
  const values = valuesFrom(selectedFace(currentWork()), differences);
  setValues(values);
  const unknown = Object.keys(differences).find((id) => !(id in values));
  if (unknown) notify(`Some edits were left out: there is no parameter named "${unknown}".`);
}

/** For values that come from a photo, or from a face that does. */
export const markPersonal = (): void => doc.amend((work) => (work.personal ? work : { ...work, personal: true }));

/** What the screen would show with these values. */
export const sceneWith = (work: Work, values: Theta) =>
  sceneOf(withValues(loaded().model, work, values), session.getState().generatorView);

/** Lets a slow device draw ahead, for a control that the user is about to move. */
export function anticipate(values: Theta): void {
  if (session.getState().slow) render((api) => api.anticipate(sceneWith(currentWork(), values))).catch(() => undefined);
}

/** What is on screen, at full size. */
export async function exportImage(type = "image/png"): Promise<Blob> {
  if (!Object.hasOwn(EXPORT_TYPES, type))
    throw new Error(`Mien cannot export "${type}". It exports ${Object.keys(EXPORT_TYPES).join(", ")}.`);
  const { id, edits } = currentWork();
  const { generatorView } = session.getState();
  await refined();
  const work = currentWork();
  if (work.id !== id) throw new Error("Another picture was opened before this one could be exported.");
  return render((api) => api.exportImage(sceneOf({ ...work, edits }, generatorView), type as ExportType));
}
