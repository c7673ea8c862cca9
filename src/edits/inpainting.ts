// An inpainting is a small part of a face that a network redraws from a sketch, at the photo's resolution.
import { isEqual } from "es-toolkit";
import { type Field, type Grid, createField, gridOver } from "../base/field";
import { blur } from "../base/filters";
import type { Rect } from "../base/geometry";
import { clamp, mix } from "../base/maths";
import type { Theta } from "../confignet/parameters";
import type { FeatureMap } from "../networks/unet";

export const INPAINTERS = ["mouth", "eyes"] as const;
export type Inpainter = (typeof INPAINTERS)[number];
export type RunInpainter = (name: Inpainter, input: Float32Array, height: number, width: number) => Promise<FeatureMap>;

export interface Sketch {
  /** The edited face, with a drawing where `hole` is above 0. */
  picture: Field;
  hole: Float32Array;
  /** Absent if the picture needs no redrawing. `blur` is how much the network expects the drawing to be blurred. */
  network?: { name: Inpainter; blur?: number; mirrored?: boolean };
  /** The `PART` layers that show the picture, or its redrawing. */
  parts(picture: Field): Field[];
}

export interface Inpainting {
  name: string;
  /** All the changes that it depends on. */
  changed: Theta;
  /** A preview's is coarse, and is shown as it is. */
  sketch(preview: boolean): Sketch;
}

/** The finished `PART` layers of each inpainting, by its name. */
export type Inpainted = Partial<Record<string, Field[]>>;

/** The last `PART` layers of each inpainting, for as long as its changes stay the same. */
export class LastParts {
  private readonly byName = new Map<string, { changed: Theta; parts: Field[] }>();

  find({ name, changed }: Inpainting): Field[] | undefined {
    const last = this.byName.get(name);
    return last && isEqual(last.changed, changed) ? last.parts : undefined;
  }

  keep({ name, changed }: Inpainting, parts: Field[]): Field[] {
    this.byName.set(name, { changed, parts });
    return parts;
  }
}

/** Cells for each frame unit: of a preview, and the least at which the networks were trained. */
const PREVIEW_DENSITY = 1.5;
const LEAST_DENSITY = 2;
/** In cells: the networks' coarsest stride, and what their sides must be multiples of. */
const STRIDE = 16;
const SIDE_MULTIPLE = 32;

/** `zoom` is the photo's pixels for each frame unit, and `most` the most that the network was trained at. */
export const sketchStep = (zoom: number, most: number, preview: boolean): number =>
  1 / (preview ? PREVIEW_DENSITY : clamp(zoom, LEAST_DENSITY, most));

/** It lies on one lattice wherever `rect` is, so the network draws what stays still the same way each time. */
export function sketchGrid({ x, y, width, height }: Rect, step: number): Grid {
  if (step === 1 / PREVIEW_DENSITY) return gridOver({ x, y, width, height }, step);
  const [left, top] = [x, y].map((side) => STRIDE * step * Math.floor(side / step / STRIDE));
  const [columns, rows] = [x + width - left, y + height - top].map(
    (side) => SIDE_MULTIPLE * Math.ceil(side / step / SIDE_MULTIPLE),
  );
  return { x: left, y: top, step, columns, rows };
}

export async function inpaint(inpainting: Inpainting, run: RunInpainter): Promise<Field[]> {
  const { picture, hole, network, parts } = inpainting.sketch(false);
  if (!network) return parts(picture);
  const { columns, rows } = picture;
  const soft = network.blur ? blur(picture, network.blur) : picture;
  const flipped = (cell: number): number => (network.mirrored ? cell + columns - 1 - 2 * (cell % columns) : cell);
  const input = new Float32Array(4 * hole.length);
  hole.forEach((share, cell) => {
    const at = 4 * flipped(cell);
    for (let c = 0; c < 3; c++) input[at + c] = 2 * mix(picture.data[3 * cell + c], soft.data[3 * cell + c], share) - 1;
    input[at + 3] = share;
  });
  const { data } = await run(network.name, input, rows, columns);
  const drawn = createField(picture, 3);
  for (let cell = 0; cell < hole.length; cell++)
    for (let c = 0; c < 3; c++) drawn.data[3 * cell + c] = clamp((data[3 * flipped(cell) + c] + 1) / 2, 0, 1);
  return parts(drawn);
}
