// The library's entry point. docs/api.md documents it.
import { showOnCanvas } from "./editor/canvas";
import { createEditor as createCore } from "./editor/create-editor";
import { createPublicApi } from "./editor/public-api";
import type { EditorOptions, MienEditor } from "./editor/public-types.js";

export type * from "./editor/public-types.js";

/** Resolves to an editor that is open on an example face. */
export async function createEditor({ assets, canvas, model, backend }: EditorOptions): Promise<MienEditor> {
  if (!assets) throw new Error('"assets" must be the address at which the package\'s dist/ folder is served.');
  const editor = await createCore({ assets, model, backend, interactive: canvas !== undefined });
  try {
    if (model && model !== editor.model.manifest.id)
      throw new Error(`There is no model ${model} in ${editor.assets}models/.`);
    if (canvas) showOnCanvas(editor, canvas);
    await editor.openExample(0);
    return createPublicApi(editor);
  } catch (error) {
    editor.dispose();
    throw error;
  }
}
