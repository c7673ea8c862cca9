import { pick } from "es-toolkit";
import { readLink } from "../document/link";
import { choosePreset, readPresetFile } from "../document/presets";
import { changesOfLink, fragmentOf } from "../document/sharing";
import { thetaOf } from "../document/work";
import type { Editor } from "./create-editor";
import type { EditResult, EditorState, MienEditor } from "./public-types";

/** The documented calls, over an editor. `settle` is awaited after each one that changes the document. */
export function createPublicApi(editor: Editor, settle?: () => Promise<void>): MienEditor {
  const { model, doc, session, status } = editor;

  async function settled<T>(action: T | Promise<T>): Promise<T> {
    const result = await action;
    await Promise.all([editor.drawn(), settle?.()]);
    return result;
  }

  async function step(edit: () => Promise<string[]>): Promise<EditResult> {
    doc.endGesture();
    return { warnings: await settled(edit()) };
  }

  /** For what takes time: the user sees its failure too. */
  const task = async (action: () => Promise<unknown>): Promise<void> => void (await settled(status.perform(action)));

  function state(): EditorState {
    const [work, { past = [], future = [] }, { tasks, message }] = [
      editor.work(),
      doc.store.getState(),
      status.store.getState(),
    ];
    return {
      values: thetaOf(work),
      faces: work.faces.length,
      selectedFace: work.selected,
      canUndo: past.length > 0,
      canRedo: future.length > 0,
      tasks: Object.values(tasks).flatMap((each) => (each ? [pick(each, ["label", "done"])] : [])),
      message: message && pick(message, ["kind", "text"]),
    };
  }

  return {
    ready: Promise.resolve(),
    backend: () => session.getState().backend ?? "",
    openPhoto: async (file) => ({ faces: (await settled(status.perform(() => editor.openPhoto(file)))).faces.length }),
    selectFace: (index) => task(() => editor.selectFace(index)),
    refine: () => task(editor.refine),
    newFace: (seed) => task(() => editor.newFace(seed)),
    get: () => thetaOf(editor.work()),
    set: (values) => step(() => editor.setValues({ ...values })),
    lookAtCamera: () => step(editor.lookAtCamera),
    applyLink: (url) => step(() => editor.applyChanges(changesOfLink(model, readLink(model, url)))),
    async applyPreset(file, name) {
      const preset = choosePreset(await readPresetFile(file), name);
      return step(() => editor.applyChanges(preset));
    },
    exportImage: editor.exportImage,
    link: async () => `${editor.assets}#${fragmentOf(model, editor.work())}`,
    undo: () => settled(doc.undo()),
    redo: () => settled(doc.redo()),
    subscribe(listener) {
      const tell = (): void => void (doc.store.getState().work && listener(state()));
      const stops = [doc.store.subscribe(tell), status.store.subscribe(tell)];
      tell();
      return () => stops.forEach((stop) => stop());
    },
    dispose: editor.dispose,
  };
}
