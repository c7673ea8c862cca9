// The two stores that the page, the script API and the actions share.
import { createStore } from "zustand/vanilla";
import type { ModelSource } from "../confignet/files";
import type { Model } from "../confignet/model";
import { createDocument } from "../document/store";
import type { Work } from "../document/work";
import type { Latent } from "../networks/plan";
import type { BackendName, View } from "../render/scene";

export interface Task {
  label: string;
  /** From 0 to 1, where it can be known. */
  done?: number;
  cancel?: () => void;
}

export interface Message {
  kind: "error" | "notice";
  text: string;
  retry?: () => void;
  /** Goes away by itself. Only for what the user may safely miss. */
  fleeting?: boolean;
}

export interface Session {
  source?: ModelSource;
  model?: Model;
  examples: Latent[];
  backend?: BackendName;
  /** Whether a frame takes too long to draw thumbnails after every edit. */
  slow: boolean;
  /** Set for the command line, where no result may depend on timing and nobody will drag. */
  unattended?: boolean;
  /** By the lane that each runs in. */
  tasks: Partial<Record<string, Task>>;
  message?: Message;
  /** Whether a photo gives way to the generator's picture of the selected face. */
  generatorView: boolean;
  view?: View;
  /** A photo in which no face was found, for the user to point at one. */
  faceless?: { file: Blob; preview: Blob; width: number; height: number };
}

export const doc = createDocument();
export const session = createStore<Session>(() => ({ examples: [], slow: true, tasks: {}, generatorView: false }));

/** For actions, which run only once the model has loaded. */
export function loaded(): { source: ModelSource; model: Model } {
  const { source, model } = session.getState();
  if (!source || !model) throw new Error("Mien has not finished loading.");
  return { source, model };
}

export function currentWork(): Work {
  const { work } = doc.store.getState();
  if (!work) throw new Error("Mien has not finished loading.");
  return work;
}
