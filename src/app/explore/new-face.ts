// Shared by the strip's button and the Explore tab.
import type { Editor } from "../../editor/create-editor";
import { pageState } from "../page-state";

const SEEDS = 1e6;

export const setNewFace = (change: Partial<ReturnType<typeof pageState.getState>["newFace"]>): void =>
  pageState.setState(({ newFace }) => ({ newFace: { ...newFace, ...change } }));

export function drawNewFace({ status, newFace }: Editor): void {
  const { seed, variety, locked } = pageState.getState().newFace;
  status.attempt(() => newFace(seed, variety, locked));
}

export function drawRandomFace(editor: Editor): void {
  setNewFace({ seed: Math.floor(Math.random() * SEEDS) });
  drawNewFace(editor);
}
