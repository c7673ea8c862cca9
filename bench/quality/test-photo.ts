import { parse } from "node:path";
import { range } from "../../src/base/maths";
import { FRAME, type Mesh } from "../../src/base/mesh";
import type { Theta } from "../../src/confignet/parameters";
import { withValues } from "../../src/document/values";
import { type Work, type WorkPhoto, selectedFace } from "../../src/document/work";
import type { Editor } from "../../src/editor/create-editor";
import { UNWATCHED } from "../../src/editor/reading";
import type { Pixels } from "../../src/image/pixels";
import { Pyramid } from "../../src/image/pyramid";
import { exportPixels, pngOf } from "../node-editor";
import { readPixels } from "../pixels";

/** Opens a photo's largest face in an editor. Rejects if it has none. */
export async function openTestPhoto(editor: Editor, pixels: Pixels) {
  const work = await editor.openPhoto(await pngOf(pixels));
  const face = selectedFace(work);
  const analysis = await editor.photos.analyseFace(work.photo as WorkPhoto, 0);
  const edited = (values: Theta): Work => withValues(editor.model, work, values);
  return {
    ...analysis,
    editor,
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

export interface NamedPhoto {
  name: string;
  pixels: Pixels;
  opened: TestPhoto;
}

/** Opens each file in turn, and names those that it skips. */
export async function* openEach(editor: Editor, files: string[]): AsyncIterable<NamedPhoto> {
  for (const file of files) {
    const { name, base } = parse(file);
    const pixels = await readPixels(file).catch(() => undefined);
    const opened = pixels && (await openTestPhoto(editor, pixels).catch(() => undefined));
    if (opened) yield { name, pixels, opened };
    else console.log(`${JSON.stringify(base)}: skipped, ${pixels ? "no face found" : "not readable"}`);
  }
}

/** From the darkest to the lightest. */
export function thirdsBySkin<Row extends { skin: number }>(rows: Row[]): Row[][] {
  const sorted = rows.toSorted((a, b) => a.skin - b.skin);
  return range(3).map((third) =>
    sorted.slice(Math.round((third * rows.length) / 3), Math.round(((third + 1) * rows.length) / 3)),
  );
}
