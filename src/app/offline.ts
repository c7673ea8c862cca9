import { delay } from "es-toolkit";
import { keepOffline } from "../base/download";
import { fetchLatentGanFile } from "../confignet/new-face";
import { HOW_TO_UPDATE } from "../document/versions";
import type { Editor } from "../editor/create-editor";
import { fetchNetworks } from "../networks/loader";
import { locate } from "../networks/weights";
import { FACE_NETWORK_FILES } from "../vision/network-files";
import { pageState } from "./page-state";

/** The first face, and the user's first moves, get the network to themselves. */
const HEAD_START_MS = 5000;

/** After a failure it waits this long, and twice as long each time up to the most, or until the network is back. */
const RETRY_MS = { first: 2000, most: 120_000 };

/** Resolves once a service worker holds the site's code, and rejects if its download fails. */
function installed({ active, installing, waiting }: ServiceWorkerRegistration): Promise<void> {
  const worker = active ?? waiting ?? installing;
  return new Promise((resolve, reject) => {
    const check = (): void => {
      if (!worker || worker.state === "redundant") reject(new Error("The service worker was not installed."));
      else if (worker.state === "activated") resolve();
    };
    worker?.addEventListener("statechange", check);
    check();
  });
}

/**
 * The service worker holds the code and the manifests as one version, and weights are stored by the hash that their
 * manifest names, so an update cannot mix old with new.
 *
 * A new worker is never told to skip its wait: Chromium may obey minutes late, under a page that is in use by then.
 */
async function fetchEverything({ source, status }: Editor): Promise<void> {
  const registration = import.meta.env.PROD && (await navigator.serviceWorker.register("./sw.js"));
  if (!registration) return;
  const say = (text: string, fleeting?: boolean): void =>
    void (status.store.getState().message ?? status.notify(text, fleeting));
  if (registration.waiting && navigator.serviceWorker.controller) say(`A new version is ready. ${HOW_TO_UPDATE}`);
  await installed(registration);
  const files = [
    ...[source.manifest.files.realEncoder, await fetchLatentGanFile(source)].map((file) => locate(source, file)),
    ...[...(await fetchNetworks(source.networks)).values()].map(({ file }) => locate(source.networks, file)),
    ...Object.values(FACE_NETWORK_FILES).flat(),
  ];
  let fetched = false;
  for (const file of files) fetched = (await keepOffline({ ...file, cache: true })) || fetched;
  pageState.setState({ readyOffline: true });
  if (fetched) say("Mien now works offline.", true);
}

/** Fetches the rest of Mien in the background, until it has all of it. */
export async function prepareOffline(editor: Editor): Promise<void> {
  await delay(HEAD_START_MS);
  for (let wait = RETRY_MS.first; "serviceWorker" in navigator; wait = Math.min(2 * wait, RETRY_MS.most)) {
    try {
      return await fetchEverything(editor);
    } catch {
      await Promise.race([delay(wait), new Promise((resolve) => addEventListener("online", resolve, { once: true }))]);
    }
  }
}
