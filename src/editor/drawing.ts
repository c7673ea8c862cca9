// Sends the renderer the newest scene whenever the document changes, with at most one request on its way.
import { WorkerCrash } from "../base/connect";
import { sceneOf } from "./scenes";
import { doc, session } from "./state";
import { report } from "./tasks";
import { crashes, render } from "./workers";

let sending: Promise<void> | undefined;
let stale = false;

async function sendNewest(): Promise<void> {
  // Lets the changes of one action go together.
  await Promise.resolve();
  try {
    while (stale) {
      stale = false;
      const { work, gesture } = doc.store.getState();
      const { generatorView, view } = session.getState();
      if (work) await render((api) => api.show(sceneOf(work, generatorView), view, gesture !== undefined));
    }
  } finally {
    sending = undefined;
  }
}

function redraw(): void {
  stale = true;
  if (sending) return;
  sending = sendNewest();
  drawn().catch((error: unknown) => report(error, redraw));
}

/** Resolves once the page shows the true picture of the document as it is now. */
export async function drawn(): Promise<void> {
  for (let crashed = false; ; crashed = true) {
    try {
      await sending;
      const slow = await render((api) => api.settled());
      if (slow !== session.getState().slow) session.setState({ slow });
      return;
    } catch (error) {
      if (crashed || !(error instanceof WorkerCrash)) throw error;
      redraw();
    }
  }
}

export function followDocument(): void {
  doc.store.subscribe((now, before) => {
    const changed = now.work?.edits !== before.work?.edits || now.work?.faces !== before.work?.faces;
    if (changed) redraw();
  });
  session.subscribe((now, before) => {
    if (now.generatorView !== before.generatorView || now.view !== before.view) redraw();
  });
  crashes.addEventListener("crash", redraw);
}
