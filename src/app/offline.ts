import { delay } from "es-toolkit";
import { fetchJson, keepOffline } from "../base/download";
import { parseLatentGan } from "../confignet/new-face";
import { HOW_TO_UPDATE } from "../document/versions";
import { loaded, session } from "../editor/state";
import { notify } from "../editor/tasks";
import { locate } from "../networks/weights";
import { FACE_NETWORK_FILES } from "../vision/network-files";

/** The first face, and the user's first moves, get the network to themselves. */
const HEAD_START_MS = 5000;

/**
 * Fetches the rest of Mien in the background. The service worker holds the code and the manifests as one version,
 * and weights are stored by the hash that their manifest names, so an update cannot mix old with new.
 *
 * A new worker is never told to skip its wait: Chromium may obey minutes late, under a page that is in use by then.
 */
export async function prepareOffline(): Promise<void> {
  await delay(HEAD_START_MS);
  const registration = import.meta.env.PROD && (await navigator.serviceWorker.register("./sw.js"));
  if (!registration) return;
  if (registration.waiting && navigator.serviceWorker.controller && !session.getState().message)
    notify(`A new version is ready. ${HOW_TO_UPDATE}`);
  const { folder, manifest } = loaded().source;
  const gan = parseLatentGan(await fetchJson(`${folder}latent-gan.json`));
  const files = [
    ...[manifest.files.realEncoder, gan].map((file) => locate(folder, file)),
    ...Object.values(FACE_NETWORK_FILES).flat(),
  ];
  for (const file of files) await keepOffline(file);
}
