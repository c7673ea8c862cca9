import type { Rect } from "../../base/geometry";
import { smoothstep } from "../../base/maths";

/** How far each place of the aligned frame belongs to something: from 0, everywhere past `bounds`, to 1. */
export interface Region {
  bounds: Rect;
  share(x: number, y: number): number;
}

/** 1 out to `solid` of its radii, and 0 past them. */
export const ellipse = ([centreX, centreY]: number[], width: number, height: number, solid = 0.7): Region => ({
  bounds: { x: centreX - width, y: centreY - height, width: 2 * width, height: 2 * height },
  share: (x, y) => smoothstep(1, solid, Math.sqrt(((x - centreX) / width) ** 2 + ((y - centreY) / height) ** 2)),
});
