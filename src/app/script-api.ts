// window.mien: the library's calls on the page's own editor, usable before that has loaded. docs/api.md documents it.
import { createPublicApi } from "../editor/public-api";
import type { MienEditor } from "../editor/public-types";
import type { EditorPage } from "./page";

export type ScriptApi = Omit<MienEditor, "dispose">;

const WAITING_CALLS = [
  "openPhoto",
  "selectFace",
  "refine",
  "newFace",
  "set",
  "lookAtCamera",
  "applyLink",
  "applyPreset",
  "exportImage",
  "link",
  "undo",
  "redo",
] as const;

function apiOf({ editor, openPhoto, linkTo, settle }: EditorPage): MienEditor {
  const api = createPublicApi({ ...editor, openPhoto: (file) => openPhoto(file) }, settle);
  return { ...api, link: async () => linkTo(editor.work()) };
}

export function createScriptApi(ready: Promise<EditorPage>): ScriptApi {
  let loaded: MienEditor | undefined;
  const loading = ready.then((page) => (loaded = apiOf(page)));
  const calls = WAITING_CALLS.map((name) => [
    name,
    async (...args: unknown[]) => ((await loading)[name] as (...args: unknown[]) => unknown)(...args),
  ]);
  return {
    ...(Object.fromEntries(calls) as Pick<MienEditor, (typeof WAITING_CALLS)[number]>),
    ready: loading.then(() => undefined),
    backend: () => loaded?.backend() ?? "",
    get() {
      if (!loaded) throw new Error("Mien has not finished loading.");
      return loaded.get();
    },
    subscribe(listener) {
      const subscribed = loading.then((api) => api.subscribe(listener));
      return () => void subscribed.then((stop) => stop());
    },
  };
}

declare global {
  interface Window {
    mien: ScriptApi;
  }
}
