import * as v from "valibot";
import { type FileSource, fetchJson } from "../base/download";
import type { Latent } from "../networks/plan";
import { type Manifest, parseManifest } from "./manifest";
import { latentSchema } from "./parameters";

export interface ModelSource extends FileSource {
  manifest: Manifest;
  /** Where the small networks lie, which all models share. */
  networks: FileSource;
}

const fetchModel = async (assets: FileSource, folder: string): Promise<ModelSource> => ({
  ...assets,
  folder,
  networks: { ...assets, folder: `${assets.folder}networks/` },
  manifest: parseManifest(await fetchJson(`${folder}model.json`)),
});

/** Other models than the usual one lie in folders named by their ids. Gives the usual one if there is no such folder. */
export async function findModel(assets: FileSource, id?: string): Promise<ModelSource> {
  const folder = `${assets.folder}models/`;
  const usual = await fetchModel(assets, folder);
  if (!id || id === usual.manifest.id || !/^[0-9a-f]{8}$/.test(id)) return usual;
  return fetchModel(assets, `${folder}${id}/`).catch(() => usual);
}

export async function fetchExamples({ folder, manifest }: ModelSource): Promise<Latent[]> {
  return v.parse(v.pipe(v.array(latentSchema(manifest)), v.nonEmpty()), await fetchJson(`${folder}examples.json`));
}

/** A small picture of an example, to show before the generator has arrived. */
export const previewUrl = ({ folder }: ModelSource, index: number): string => `${folder}previews/${index}.webp`;
