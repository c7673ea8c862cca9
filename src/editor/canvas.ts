import { isEqual } from "es-toolkit";
import { fittedView } from "../render/scene";
import type { Editor } from "./create-editor";

/** Keeps a canvas showing the whole picture, centred and fitted to the canvas's own size. */
export function showOnCanvas(editor: Editor, canvas: HTMLCanvasElement | OffscreenCanvas): void {
  const context = (canvas as HTMLCanvasElement).getContext("2d");
  if (!context) throw new Error("This canvas is in use with another kind of context.");
  editor.doc.store.subscribe(({ work }) => {
    const view = work?.photo && fittedView(work.photo, canvas);
    if (!isEqual(view, editor.session.getState().view)) editor.session.setState({ view });
  });
  canvas.addEventListener("contextrestored", editor.redraw);
  editor.workers.pictures.subscribe(({ picture }) => {
    // There is none only once the editor has been disposed of.
    if (!picture) return canvas.removeEventListener("contextrestored", editor.redraw);
    const { bitmap, rect } = picture;
    const { scale } = fittedView(rect, canvas);
    const [width, height] = [scale * rect.width, scale * rect.height];
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
  });
}
