import { FRAME, type Mesh } from "../../src/base/mesh";
import type { Theta } from "../../src/confignet/parameters";
import { withValues } from "../../src/document/values";
import { type Work, type WorkPhoto, selectedFace } from "../../src/document/work";
import type { Editor } from "../../src/editor/create-editor";
import { UNWATCHED } from "../../src/editor/reading";
import type { Pixels } from "../../src/image/pixels";
import { Pyramid } from "../../src/image/pyramid";
import { exportPixels, pngOf } from "../node-editor";

/** Opens a photo's largest face in an editor. Rejects if it has none. */
export async function openTestPhoto(editor: Editor, pixels: Pixels) {
  const work = await editor.openPhoto(await pngOf(pixels));
  const face = selectedFace(work);
  const analysis = await editor.photos.analyseFace(work.photo as WorkPhoto, 0);
  const edited = (values: Theta): Work => withValues(editor.model, work, values);
  return {
    ...analysis,
    work,
    face,
    /** Its unedited redrawing. */
    frame: await editor.drawLatent(face.origin),
    edit: (values: Theta): Promise<Pixels> => exportPixels(editor, edited(values)),
    /** The generator's own picture of an edit. */
    draw: (values: Theta): Promise<Pixels> => exportPixels(editor, edited(values), true),
    landmarks: async (values: Theta): Promise<Mesh> =>
      (await editor.picture(edited(values), UNWATCHED.signal)).landmarks,
    /** Where the original was cropped. */
    cropOf: (picture: Pixels): Float32Array => new Pyramid(picture).sample(analysis.aligned.toPhoto, FRAME, "reflect"),
  };
}

export type TestPhoto = Awaited<ReturnType<typeof openTestPhoto>>;
