import type { Field } from "../base/field";
import { type Inpainted, type Inpainting, LastParts, type RunInpainter, inpaint } from "../edits/inpainting";

/** The last redrawing of each of one face's inpaintings. */
export class InpaintingCache {
  private readonly last = new LastParts();

  constructor(private readonly run: RunInpainter) {}

  /** Those that need no drawing. */
  known(inpaintings: Inpainting[]): Inpainted {
    return Object.fromEntries(inpaintings.map((inpainting) => [inpainting.name, this.last.find(inpainting)]));
  }

  hasAll(inpaintings: Inpainting[]): boolean {
    return inpaintings.every((inpainting) => this.last.find(inpainting));
  }

  async draw(inpaintings: Inpainting[], skipCache: boolean): Promise<Inpainted> {
    // Each is sketched while the network draws the one before.
    const drawn = inpaintings.map(async (inpainting): Promise<[string, Field[]]> => {
      const parts = this.last.find(inpainting) ?? (await inpaint(inpainting, this.run));
      if (!skipCache) this.last.keep(inpainting, parts);
      return [inpainting.name, parts];
    });
    return Object.fromEntries(await Promise.all(drawn));
  }
}
