import { createStore } from "zustand/vanilla";

/** What the page's controls show and remember, apart from the document. */
export const pageState = createStore(() => ({
  /** The first parameter of each pair whose left and right have a slider each. */
  split: [] as string[],
  newFace: { seed: 1, variety: 1, locked: [] as string[] },
  readyOffline: false,
}));
