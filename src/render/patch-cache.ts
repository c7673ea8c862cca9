import { isEqual } from "es-toolkit";
import type { Field } from "../base/field";
import type { Theta } from "../confignet/parameters";
import { type DrawnPatches, type Patch, type RunInpainter, drawPatch } from "../edits/patch";

/** The last redrawing of each of one face's patches. */
export class PatchCache {
  private readonly last = new Map<string, { changed: Theta; parts: Field[] }>();

  constructor(private readonly run: RunInpainter) {}

  /** Those that need no drawing. */
  known(patches: Patch[]): DrawnPatches {
    return Object.fromEntries(patches.map((patch) => [patch.name, this.find(patch)]));
  }

  hasAll(patches: Patch[]): boolean {
    return patches.every((patch) => this.find(patch));
  }

  async draw(patches: Patch[], skipCache: boolean): Promise<DrawnPatches> {
    // Each is sketched while the network draws the one before.
    const drawn = patches.map(async (patch): Promise<[string, Field[]]> => {
      const parts = this.find(patch) ?? (await drawPatch(patch, this.run));
      if (!skipCache) this.last.set(patch.name, { changed: patch.changed, parts });
      return [patch.name, parts];
    });
    return Object.fromEntries(await Promise.all(drawn));
  }

  private find({ name, changed }: Patch): Field[] | undefined {
    const last = this.last.get(name);
    return last && isEqual(last.changed, changed) ? last.parts : undefined;
  }
}
