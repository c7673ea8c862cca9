// The rows that time the editor's own actions, on a 12-megapixel photo made from a generated face.
import { thetaOf } from "../../src/document/work";
import { drawn, followDocument } from "../../src/editor/drawing";
import { setValues } from "../../src/editor/editing";
import { openExample, openPhoto } from "../../src/editor/opening";
import { sceneFace } from "../../src/editor/scenes";
import { load } from "../../src/app/start";
import { currentWork, session } from "../../src/editor/state";
import { render } from "../../src/editor/workers";
import { createContext } from "../../src/image/canvas";
import { type Row, race } from "./timing";

/** Each parameter, and a step that it can take again and again. */
const GROUPS = {
  pose: ["pose.yaw", 0.03],
  expression: ["expression.jawOpen", 0.03],
  "hair colour": ["hair_colour.melanin", -0.04],
  light: ["illumination.side", 0.3],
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
  await load();
  followDocument();
  await openExample(0);
  const photo = await makePhoto();
  const backend = session.getState().backend;
  const [openMs] = await race(() => openPhoto(photo));
  yield { what: `Photo chosen to editable, 12 MP, ${backend}`, beside: "the target", mienMs: openMs, otherMs: 3000 };

  const { examples } = session.getState();
  const start = thetaOf(currentWork());
  for (const [group, [id, step]] of Object.entries(GROUPS)) {
    const [mienMs, otherMs] = await race(
      (round) => (setValues({ ...start, [id]: start[id] + step * (1 + (round % 10)) }), drawn()),
      (round) =>
        render((api) =>
          api.drawUnedited(sceneFace({ id: crypto.randomUUID(), origin: examples[round % examples.length], start })),
        ),
    );
    yield { what: `Slider to pixels, 12 MP, ${group}, ${backend}`, beside: "a bare frame", mienMs, otherMs };
  }
}
