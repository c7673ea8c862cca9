// The rows that time the editor's own actions, on a 12-megapixel photo made from a generated face.
import { thetaOf } from "../../src/document/work";
import { createEditor } from "../../src/editor/create-editor";
import { createContext } from "../../src/image/canvas";
import { BACKENDS } from "../../src/render/scene";
import { type Row, medianTimes } from "./timing";

/** Each parameter, and a step that it can take again and again. */
const GROUPS = {
  pose: ["pose.yaw", 0.03],
  expression: ["expression.jawOpen", 0.03],
  "hair colour": ["hair_colour.melanin", -0.04],
  light: ["illumination.side", 0.3],
  "background blur": ["backdrop.blur", 0.05],
} as const;

async function makePhoto(): Promise<Blob> {
  const face = await createImageBitmap(await (await fetch("models/previews/0.webp")).blob());
  const context = createContext(4000, 3000);
  context.filter = "blur(40px)";
  context.drawImage(face, 0, 0, 24, 256, -200, -200, 4400, 3400);
  context.filter = "none";
  context.drawImage(face, 1300, 700, 1400, 1400);
  return context.canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}

export async function* editorRows(): AsyncIterable<Row> {
  const backend = BACKENDS.find((name) => name === new URLSearchParams(location.search).get("backend"));
  const editor = await createEditor({ assets: new URL(".", location.href), backend, interactive: true, cache: true });
  await editor.openExample(0);
  const photo = await makePhoto();
  const drawnBy = editor.session.getState().backend;
  const [openMs] = await medianTimes(() => editor.openPhoto(photo));
  yield { what: `Photo chosen to editable, 12 MP, ${drawnBy}`, beside: "the target", mienMs: openMs, otherMs: 3000 };

  const { examples } = editor;
  const start = thetaOf(editor.work());
  for (const [group, [id, step]] of Object.entries(GROUPS)) {
    const [mienMs, otherMs] = await medianTimes(
      (round) => editor.setValues({ ...start, [id]: start[id] + step * (1 + (round % 10)) }).then(editor.drawn),
      (round) => editor.drawLatent(examples[round % examples.length]),
    );
    yield { what: `Slider to pixels, 12 MP, ${group}, ${drawnBy}`, beside: "a bare frame", mienMs, otherMs };
  }
  editor.dispose();
}
