import { get } from "idb-keyval";
import { type Preset, readPresets, writePresets } from "../../document/presets";
import { database, putRows } from "./database";

export async function loadPresets(): Promise<Preset[]> {
  const text = await get<string>("presets", database);
  return text ? readPresets(text) : [];
}

/** The caller holds the storage lock, so that two tabs never undo each other's presets. */
export async function updatePresets(change: (presets: Preset[]) => Preset[]): Promise<Preset[]> {
  const presets = change(await loadPresets());
  await putRows([["presets", writePresets(presets)]]);
  return presets;
}
