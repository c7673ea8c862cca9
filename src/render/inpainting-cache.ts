import { isEqual } from "es-toolkit";
import type { Field } from "../base/field";
import type { Theta } from "../confignet/parameters";
import { type Inpainted, type Inpainting, type RunInpainter, inpaint } from "../edits/inpainting";

/** The last redrawing of each of one face's inpaintings. */
export class InpaintingCache {
  private readonly last = new Map<string, { changed: Theta; parts: Field[] }>();

  constructor(private readonly run: RunInpainter) {}

  /** Those that need no drawing. */
  known(inpaintings: Inpainting[]): Inpainted {
    return Object.fromEntries(inpaintings.map((inpainting) => [inpainting.name, this.find(inpainting)]));
  }

  hasAll(inpaintings: Inpainting[]): boolean {
    return inpaintings.every((inpainting) => this.find(inpainting));
  }

  async draw(inpaintings: Inpainting[], skipCache: boolean): Promise<Inpainted> {
    // Each is sketched while the network draws the one before.
    const drawn = inpaintings.map(async (inpainting): Promise<[string, Field[]]> => {
      const parts = this.find(inpainting) ?? (await inpaint(inpainting, this.run));
      if (!skipCache) this.last.set(inpainting.name, { changed: inpainting.changed, parts });
      return [inpainting.name, parts];
    });
    return Object.fromEntries(await Promise.all(drawn));
  }

  private find({ name, changed }: Inpainting): Field[] | undefined {
    const last = this.last.get(name);
    return last && isEqual(last.changed, changed) ? last.parts : undefined;
  }
}
