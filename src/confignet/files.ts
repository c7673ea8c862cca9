import * as v from "valibot";
import { fetchJson } from "../base/download";
import type { Latent } from "../networks/plan";
import { type Manifest, parseManifest } from "./manifest";
import { latentSchema } from "./parameters";

/** A model's manifest, and the absolute URL of its folder. */
export interface ModelSource {
  folder: string;
  manifest: Manifest;
}

export const fetchModel = async (folder: string): Promise<ModelSource> => ({
  folder,
  manifest: parseManifest(await fetchJson(`${folder}model.json`)),
});

export async function fetchExamples({ folder, manifest }: ModelSource): Promise<Latent[]> {
  return v.parse(v.pipe(v.array(latentSchema(manifest)), v.nonEmpty()), await fetchJson(`${folder}examples.json`));
}

/** A small picture of an example, to show before the generator has arrived. */
export const previewUrl = ({ folder }: ModelSource, index: number): string => `${folder}previews/${index}.webp`;
