import { fetchJson } from "../base/download";
import { loadOnce } from "../base/memo";
import { editLatent } from "../confignet/edit-latent";
import { parseLatentGan, sampleFace } from "../confignet/new-face";
import { type Work, changesOf, selectedFace } from "../document/work";
import type { Latent } from "../networks/plan";
import { fetchWeights } from "../networks/weights";
import { loaded } from "./state";

export const latentGan = loadOnce(async () => {
  const { folder } = loaded().source;
  return fetchWeights(folder, parseLatentGan(await fetchJson(`${folder}latent-gan.json`)));
});

/** The selected face with its edits, as one latent for the unrefined generator. */
export function latentOf(work: Work): Latent {
  const { origin, start } = selectedFace(work);
  return editLatent(loaded().model.encoders, origin, start, changesOf(work));
}

/** A new person, with the `locked` factors of `from`. */
export async function sampleLatent(seed: number, variety: number, locked: string[], from?: Work): Promise<Latent> {
  if (!Number.isFinite(seed)) throw new Error("The seed must be a finite number.");
  const { manifest } = loaded().model;
  const latent = sampleFace(await latentGan(), manifest, seed, variety);
  if (!from) return latent;
  const kept = latentOf(from);
  for (const { name, offset, size } of manifest.factors) {
    if (locked.includes(name)) latent.z.splice(offset, size, ...kept.z.slice(offset, offset + size));
  }
  return { z: latent.z, pose: locked.includes("pose") ? kept.pose : latent.pose };
}
