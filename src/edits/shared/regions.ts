import { type Rect, boundsOf, insetIn, pointsOf } from "../../base/geometry";
import { type Opening, outlineOf } from "../../base/landmarks";
import { smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { edgesOf } from "./edges";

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

/** Lips or lids that are this far apart, in the frame's units, are shut, and plainly open. */
const GAP = { shut: 1, open: 2.5 };

/** 1 inside an eye or the mouth, and 0 wherever its edges meet. */
export function openingShare(mesh: Mesh, opening: Opening): Region["share"] {
  const bounds = boundsOf(pointsOf(mesh, outlineOf(opening)), 1);
  const { top, bottom, depth } = edgesOf(mesh, opening);
  return (x, y) =>
    insetIn(bounds, x, y) < 0
      ? 0
      : smoothstep(-0.6, 0.6, depth(x, y)) * smoothstep(GAP.shut, GAP.open, bottom(x) - top(x));
}
