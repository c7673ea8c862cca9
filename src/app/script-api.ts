// window.mien: the same actions that the page's controls call. docs/api.md documents it.
import { readLink } from "../document/link";
import { choosePreset, readPresetFile } from "../document/presets";
import { thetaOf } from "../document/work";
import { linkTo, updateAddress } from "./address";
import { drawn } from "../editor/drawing";
import { applyDifferences, exportImage, setValues } from "../editor/editing";
import { selectFace } from "../editor/faces";
import { newFace, openPhoto } from "../editor/opening";
import { refine } from "../editor/refining";
import { save } from "./autosave";
import { currentWork, doc, loaded, session } from "../editor/state";
import type { Theta } from "../confignet/parameters";

export function createApi(ready: Promise<void>) {
  const afterReady =
    <Args extends unknown[], Result>(action: (...args: Args) => Result | Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      await ready;
      return action(...args);
    };

  async function step(change: () => void): Promise<void> {
    doc.endGesture();
    change();
    await Promise.all([drawn(), save()]);
    updateAddress();
  }

  return {
    ready,
    backend: (): string => session.getState().backend ?? "",
    openPhoto: afterReady(async (file: Blob) => ({ faces: (await openPhoto(file)).photo?.meshes.length ?? 0 })),
    selectFace: afterReady(selectFace),
    refine: afterReady(refine),
    newFace: afterReady(async (seed: number) => void (await newFace(seed))),
    get: (): Theta => thetaOf(currentWork()),
    set: afterReady((values: Theta) => step(() => setValues(values))),
    applyLink: afterReady((url: string) =>
      step(() => applyDifferences(readLink(loaded().model, url.slice(url.indexOf("#") + 1)).differences)),
    ),
    applyPreset: afterReady(async (file: Blob, name?: string) => {
      const preset = choosePreset(await readPresetFile(file), name);
      await step(() => applyDifferences(preset.differences));
    }),
    exportImage: afterReady(exportImage),
    link: afterReady(() => linkTo(currentWork())),
  };
}

export type Api = ReturnType<typeof createApi>;

declare global {
  interface Window {
    mien: Api;
  }
}
