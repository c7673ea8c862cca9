// The editor's side of drawing. What is drawn when is decided by the renderer's `FrameScheduler`.
import type { Remote } from "comlink";
import { checkpointFor } from "../base/checkpoint";
import { WorkerCrash } from "../base/connect";
import type { Work } from "../document/work";
import { EXPORT_TYPES, type ExportType } from "../image/formats";
import type { Frame } from "../networks/frame";
import type { Latent } from "../networks/plan";
import { type Picture, type Scene, type View, fittedView } from "../render/scene";
import type { Core } from "./core";
import { sceneOf, withHairMask } from "./scenes";
import type { RenderApi } from "./workers/render-service";

/** Until the page has laid a photo out, it is drawn to fit a box of this size. */
const FIRST_BOX = { width: 1000, height: 750 };

const firstView = ({ photo }: Work): View | undefined => photo && fittedView(photo, FIRST_BOX);

/** With `interactive`, the renderer follows the document, with at most one scene on its way. */
export function createDrawing({ doc, session, status, workers, photos, work }: Core, interactive: boolean) {
  let sending: Promise<void> | undefined;
  let stale = false;
  let requests = 0;

  const render = <T>(
    of: Work,
    generatorView: boolean,
    use: (api: Remote<RenderApi>, scene: Scene) => Promise<T>,
  ): Promise<T> => {
    const scene = sceneOf(of, generatorView);
    return photos.render(of, [scene], (api) => use(api, scene));
  };

  async function sendNewest(): Promise<void> {
    // Lets the changes of one action go together.
    await Promise.resolve();
    try {
      while (stale) {
        stale = false;
        const dragging = doc.store.getState().gesture !== undefined;
        const { generatorView, brushing, view = firstView(work()) } = session.getState();
        await render(work(), generatorView, (api, scene) =>
          api.show({ scene: brushing ? withHairMask(scene) : scene, view, dragging }),
        ).catch((error: unknown) => {
          if (!stale) throw error;
        });
      }
    } finally {
      sending = undefined;
    }
  }

  function redraw(): void {
    if (!interactive || !doc.store.getState().work) return;
    stale = true;
    requests++;
    if (sending) return;
    sending = sendNewest();
    drawn().catch((error: unknown) => status.report(error, { retry: redraw }));
  }

  /** Resolves once the true picture of the document, as it is now, has been delivered. */
  async function drawn(): Promise<void> {
    for (let crashed = false; interactive;) {
      const asked = requests;
      try {
        await sending;
        const slow = await (await workers.renderer()).call((api) => api.settled());
        if (slow !== session.getState().slow) session.setState({ slow });
        return;
      } catch (error) {
        // A scene that has been replaced may have lost its photo meanwhile.
        if (asked !== requests) continue;
        if (crashed || !(error instanceof WorkerCrash)) throw error;
        crashed = true;
        redraw();
      }
    }
  }

  doc.store.subscribe((now, before) => now.work !== before.work && redraw());
  session.subscribe(
    (now, before) =>
      (now.generatorView !== before.generatorView || now.view !== before.view || now.brushing !== before.brushing) &&
      redraw(),
  );
  workers.onRendererCrash = redraw;

  return {
    drawn,
    redraw,

    /** Makes the renderer ready to draw a work. */
    prepare: (of: Work): Promise<void> => render(of, false, async () => undefined),

    /** Lets a slow device draw ahead, for a control that the user is about to move. */
    anticipate(next: Work): void {
      const { slow, generatorView } = session.getState();
      if (slow) render(next, generatorView, (api, scene) => api.anticipate(scene)).catch(() => undefined);
    },

    /** Another state of the current work, as the screen would show it. */
    picture(of: Work, signal: AbortSignal): Promise<Picture> {
      const { generatorView, view = firstView(of) } = session.getState();
      return render(of, generatorView, (api, scene) => api.picture(scene, view, checkpointFor(signal)));
    },

    /** A JPEG of the selected face. Unless it is wanted `soon`, it waits until the user is still. */
    thumbnail: (
      of: Work,
      size: number,
      { generatorView = false, soon = false, signal = new AbortController().signal } = {},
    ): Promise<Blob> =>
      render(of, generatorView, (api, scene) =>
        api.thumbnail(scene, size, soon ? "soon" : "idle", checkpointFor(signal)),
      ),

    /** At full size. */
    async exportWork(of: Work, type: string, { generatorView = false, metadata = true } = {}): Promise<Blob> {
      if (!Object.hasOwn(EXPORT_TYPES, type))
        throw new Error(`Mien cannot export "${type}". It exports ${Object.keys(EXPORT_TYPES).join(", ")}.`);
      const original = metadata && !generatorView ? of.photo?.file : undefined;
      return render(of, generatorView, (api, scene) => api.exportImage(scene, type as ExportType, original));
    },

    /** The generator's own frame. */
    drawLatent: async (origin: Latent): Promise<Frame> =>
      (await workers.renderer()).call((api) =>
        api.drawUnedited({ key: crypto.randomUUID(), origin, start: {}, changed: {} }),
      ),
  };
}

export type EditorDrawing = ReturnType<typeof createDrawing>;
