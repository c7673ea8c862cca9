import { createStore } from "zustand/vanilla";
import { newFace } from "../../editor/opening";
import { attempt } from "../../editor/tasks";

/** Shared by the strip's button and the Explore tab. */
export const newFaceSettings = createStore(() => ({ seed: 1, variety: 0.85, locked: [] as string[] }));

export function drawFace(): void {
  const { seed, variety, locked } = newFaceSettings.getState();
  attempt(newFace(seed, variety, locked));
}

export function drawRandomFace(): void {
  newFaceSettings.setState({ seed: Math.floor(Math.random() * 1e6) });
  drawFace();
}
