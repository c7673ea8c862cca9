// The page's side of the render and analysis workers: starts them, gives them a work, and starts them again.
import { type Remote, proxy, transfer } from "comlink";
import { createStore } from "zustand/vanilla";
import { type Connection, connect } from "../base/connect";
import type { Progress } from "../base/download";
import type { ModelSource } from "../confignet/files";
import type { Face, Work, WorkPhoto } from "../document/work";
import { BACKENDS, type Picture } from "../render/scene";
import type { FaceAnalysis } from "../vision/analysis";
import { sceneFace } from "./scenes";
import { doc, loaded, session } from "./state";
import { notify } from "./tasks";
import type { AnalysisApi } from "./workers/analysis.worker";
import analysisUrl from "./workers/analysis.worker?worker&url";
import type { RenderApi } from "./workers/render.worker";
import renderUrl from "./workers/render.worker?worker&url";

/** The newest picture. Whoever shows it draws it at once: its bitmap is closed when the next one comes. */
export const pictures = createStore<{ picture?: Picture }>(() => ({}));

const NAMES = { webgpu: "WebGPU", webgl: "WebGL", wasm: "the processor" };
/** A worker that keeps crashing is not started for ever. */
const MOST_RESTARTS = 5;

let renderer: Promise<Connection<RenderApi>> | undefined;
let analyser: Connection<AnalysisApi> | undefined;
let restarts = 0;
/** The photos that the analysis worker holds. */
const decoded = new Set<string>();

/** Told when the renderer has crashed, and so must be asked for the picture again. */
export const crashes = new EventTarget();

async function connectRenderer(source: ModelSource, onProgress: Progress): Promise<Connection<RenderApi>> {
  const forced = BACKENDS.find((name) => name === new URLSearchParams(location.search).get("backend"));
  let started = false;
  const connection = connect<RenderApi>(renderUrl, "drawing", () => {
    if (!started || ++restarts > MOST_RESTARTS) return;
    renderer = undefined;
    notify("Drawing stopped unexpectedly and was restarted. Your edits are kept.");
    crashes.dispatchEvent(new Event("crash"));
  });
  const onBackend: Parameters<RenderApi["start"]>[3] = (backend, failure) => {
    session.setState({ backend });
    if (failure)
      notify(`Graphics failed, so Mien now draws with ${NAMES[backend]}. Your edits are kept. (${failure.trim()})`);
  };
  const onPicture = (picture: Picture): void => {
    const previous = pictures.getState().picture;
    pictures.setState({ picture });
    previous?.bitmap.close();
  };
  try {
    await connection.call((api) => api.start(source, forced, proxy(onProgress), proxy(onBackend), proxy(onPicture)));
    if (!session.getState().unattended) await connection.call((api) => api.expectUser());
    const { work } = doc.store.getState();
    if (work) await attach(work, connection.call);
    started = true;
    return connection;
  } catch (error) {
    connection.close();
    renderer = undefined;
    throw error;
  }
}

export const startRenderer = (source: ModelSource, onProgress: Progress = () => undefined) =>
  (renderer ??= connectRenderer(source, onProgress));

export const render = async <T>(use: (api: Remote<RenderApi>) => Promise<T>): Promise<T> =>
  (await startRenderer(loaded().source)).call(use);

/** The next call starts a new one. */
export function closeAnalyser(): void {
  analyser?.close();
  analyser = undefined;
  decoded.clear();
}

export function analyse<T>(use: (api: Remote<AnalysisApi>) => Promise<T>): Promise<T> {
  analyser ??= connect<AnalysisApi>(analysisUrl, "photo", closeAnalyser);
  return analyser.call(use);
}

export async function decode(id: string, file: Blob) {
  const pixels = await analyse((api) => api.decode(id, file));
  decoded.add(id);
  return pixels;
}

/** Calls the analysis worker about a photo, which it is given again if it has been restarted. */
export async function analysePhoto<T>(photo: WorkPhoto, use: (api: Remote<AnalysisApi>) => Promise<T>): Promise<T> {
  if (!decoded.has(photo.id)) await decode(photo.id, photo.file);
  return analyse(use);
}

export const study = (photo: WorkPhoto, index: number): Promise<FaceAnalysis> =>
  analysePhoto(photo, (api) => api.study(loaded().source, photo.id, photo.meshes, index));

/** Makes a photo's face ready to composite. */
export async function attachFace(
  photo: WorkPhoto,
  face: Face,
  { aligned }: FaceAnalysis,
  call = render,
): Promise<void> {
  const frame = await call((api) => api.drawUnedited(sceneFace(face)));
  const drawnMesh = await analyse((api) => api.landmarksOfFrame(frame, aligned.mesh));
  await call((api) => api.addFace(photo.id, sceneFace(face), aligned, drawnMesh));
}

/** Gives the workers all that they need to draw a work. */
export async function attach({ photo, faces }: Work, call = render): Promise<void> {
  if (!photo) return;
  const pixels = await decode(photo.id, photo.file);
  await call((api) => api.addPhoto(photo.id, transfer(pixels, [pixels.data.buffer])));
  for (const [index, face] of Object.entries(faces))
    if (face) await attachFace(photo, face, await study(photo, Number(index)), call);
}

/** Frees a photo in both workers, unless it is the one on screen. */
export function release(id: string | undefined): void {
  if (id === undefined || id === doc.store.getState().work?.photo?.id) return;
  decoded.delete(id);
  void Promise.allSettled([analyser?.call((api) => api.release(id)), renderer && render((api) => api.release(id))]);
}
