import { type ModelSource, fetchModel } from "../confignet/files";

const MODELS = new URL("models/", location.href).href;

/** Other models than the default one lie in folders named by their ids. */
export async function findModel(id: string | undefined | null): Promise<ModelSource> {
  const usual = await fetchModel(MODELS);
  if (!id || id === usual.manifest.id || !/^[0-9a-f]{8}$/.test(id)) return usual;
  return fetchModel(`${MODELS}${id}/`).catch(() => usual);
}
