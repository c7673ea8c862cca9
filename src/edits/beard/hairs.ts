// Draws a beard hair by hair. Sizes are in the frame's units, which are about millimetres.
import {
  type Field,
  type Grid,
  createField,
  eachCell,
  gridOver,
  luma,
  rectOf,
  resample,
  scalarField,
  valueAt,
} from "../../base/field";
import { blur } from "../../base/filters";
import { clamp, mix, smoothstep } from "../../base/maths";
import { createRandom } from "../../base/random";
import { PATCH, PEDESTAL } from "../layers";
import { noise } from "../shared/noise";
import { type BeardZones, inZones } from "./zones";

/** Roots to a square unit, where the beard is thickest. */
const ROOTS = 1.35;
const WIDTH = 0.125;
/** A hair's length as stubble and in a full beard, and the growths at which it has them. */
const LENGTH = { stubble: 0.75, full: 9, from: 0.45, to: 1 };
/** The share of that length in the moustache, on the chin and on the cheeks; and where the beard thins out. */
const [ZONE_LENGTHS, THIN_LENGTH] = [[0.75, 1.15, 0.9], 0.5];
const SIZES = { least: 0.45, most: 1.35 };
export const LONGEST_HAIR = LENGTH.full * Math.max(...ZONE_LENGTHS) * SIZES.most;
/** The growth at which every root has a hair. */
const ALL_GROWN = 0.6;
/** Deviations: of a hair's and of a lock's direction in radians, of a hair's curvature, of their log lightness, and of a lock's log density. */
const SPREAD = { angle: 0.32, lockAngle: 0.3, curl: 0.15, shade: 0.4, lockShade: 0.18, lockDensity: 0.22 };
/** The deepest hairs are darker than the outermost by this much, in log units. */
const DEPTH_SHADE = 0.7;
const LOCK_SIZE = 3.5;
/** This share of hairs glints, at this strength. A glint is white by a share that rises with the hair's lightness. */
const GLINT = { share: 0.16, strength: 0.5, most: 0.7, perLightness: 3 };
/** Hairs shade the skin: through their roots under it, and by their cover. The shadow is as wide as `blur`. */
const SHADOW = { roots: 0.1, cover: 0.5, blur: 1, colour: 0.6 };

/** What stays the same for a face, so that a drag grows the same hairs. */
export interface BeardStyle {
  grid: Grid;
  colour: number[];
  white: number[];
  light: Field;
  grain: number;
}

/** Each root's place, and its random numbers. */
export function plantRoots({ density }: BeardZones) {
  const { uniform, normals } = createRandom("beard");
  const locks = createField(gridOver(rectOf(density), LOCK_SIZE), 3);
  locks.data.set(normals(locks.data.length));
  const roots: Root[] = [];
  eachCell(gridOver(rectOf(density), ROOTS ** -0.5), (cellX, cellY) => {
    if (valueAt(density, cellX, cellY) < 0.01) return;
    const [x, y] = [cellX + uniform(-0.6, 0.6), cellY + uniform(-0.6, 0.6)];
    const [angle, curl, shade] = normals(3);
    const order = uniform();
    roots.push({
      x,
      y,
      rank: uniform() * Math.exp(SPREAD.lockDensity * valueAt(locks, x, y, 2)),
      order,
      size: uniform(SIZES.least, SIZES.most),
      turn: SPREAD.angle * angle + SPREAD.lockAngle * valueAt(locks, x, y, 0),
      curl: SPREAD.curl * curl,
      shade: Math.exp(DEPTH_SHADE * (0.5 - order) + SPREAD.shade * shade + SPREAD.lockShade * valueAt(locks, x, y, 1)),
      glint: uniform() < GLINT.share ? GLINT.strength * uniform(0.3, 1) : 0,
    });
  });
  // Deep hairs are drawn first, and lower ones, as those above hang over them.
  return roots.sort((a, b) => b.y + 20 * b.order - a.y - 20 * a.order);
}

export interface Root {
  x: number;
  y: number;
  /** It has a hair where the beard's density is above this. */
  rank: number;
  order: number;
  size: number;
  turn: number;
  curl: number;
  shade: number;
  glint: number;
}

/** Lays `alpha` of a colour over the four cells around a place, which is in cells. */
function splat({ columns, rows, data }: Field, x: number, y: number, colour: Float64Array, alpha: number): void {
  const left = Math.floor(x),
    top = Math.floor(y);
  if (left < 0 || top < 0 || left >= columns - 1 || top >= rows - 1) return;
  for (let corner = 0; corner < 4; corner++) {
    const right = corner & 1,
      lower = corner >> 1;
    const share = alpha * (right ? x - left : 1 - x + left) * (lower ? y - top : 1 - y + top);
    const at = ((top + lower) * columns + left + right) * PATCH.channels;
    for (let c = 0; c < 3; c++) data[at + PATCH.colour + c] += share * (colour[c] - data[at + PATCH.colour + c]);
    data[at + PATCH.alpha] += share * (1 - data[at + PATCH.alpha]);
  }
}

/** A `PATCH` layer. `wanted` is the share of hairs to grow at each cell of the zones, and `growth` is by zone. */
export function drawBeard(
  { zones, density, angle, free }: BeardZones,
  roots: Root[],
  { grid, colour, white, light, grain }: BeardStyle,
  wanted: Field,
  growth: number[],
): Field {
  const [grown, lengths] = [
    growth.map((each) => smoothstep(0, ALL_GROWN, each)),
    growth.map((each, zone) => {
      const share = Math.min(1, (each - LENGTH.from) / (LENGTH.to - LENGTH.from));
      return ZONE_LENGTHS[zone] * LENGTH.stubble * (LENGTH.full / LENGTH.stubble) ** Math.max(share, -0.2);
    }),
  ];
  const thickness = scalarField(
    density,
    (_x, _y, cell) => density.data[cell] * wanted.data[cell] * inZones(zones, cell, grown),
  );
  const longest = scalarField(
    density,
    (_x, _y, cell) => inZones(zones, cell, lengths) * mix(THIN_LENGTH, 1, density.data[cell]),
  );
  const patch = createField(grid, PATCH.channels);
  // How much hair lies over each cell of the zones.
  const depth = createField(density, 1);
  const glare = Math.min(GLINT.most, GLINT.perLightness * (luma(colour) + PEDESTAL));
  const strand = new Float64Array(3);
  for (const { x: rootX, y: rootY, rank, size, turn, curl, shade, glint } of roots) {
    // A hair fades in, so that none pops up during a drag.
    const shown = clamp((valueAt(thickness, rootX, rootY) * 1.1 - rank) / 0.1, 0, 1);
    if (!shown) continue;
    const [length, lit] = [size * valueAt(longest, rootX, rootY), valueAt(light, rootX, rootY)];
    const steps = Math.ceil(length / grid.step / 0.8);
    const stride = length / steps;
    let [x, y, heading] = [rootX, rootY, valueAt(angle, rootX, rootY) + turn - (curl * length) / 2];
    for (let step = 0; step < steps; step++) {
      const along = (step + 0.5) / steps;
      const area = shown * WIDTH * stride * Math.min(1, 0.35 + 2.2 * (1 - along));
      const shine = glint * 4 * along * (1 - along);
      for (let c = 0; c < 3; c++)
        strand[c] = Math.min(1, lit * mix(colour[c] * shade, mix(colour[c], white[c], glare), shine));
      const alpha = Math.min(1, area / grid.step ** 2);
      splat(patch, (x - grid.x) / grid.step - 0.5, (y - grid.y) / grid.step - 0.5, strand, alpha);
      const cell = Math.floor(y - depth.y) * depth.columns + Math.floor(x - depth.x);
      if (cell >= 0 && cell < depth.data.length) depth.data[cell] += area;
      x += stride * Math.sin(heading);
      y += stride * Math.cos(heading);
      heading += curl * stride;
    }
  }

  const above = blur(depth, SHADOW.blur).data;
  const shadow = scalarField(
    depth,
    (_x, _y, cell) =>
      1 - Math.exp(-SHADOW.roots * thickness.data[cell] - SHADOW.cover * above[cell] * density.data[cell]),
  );
  const [{ data }, shadows] = [patch, resample(shadow, grid).data];
  eachCell(grid, (x, y, cell) => {
    const at = cell * PATCH.channels;
    const hair = data[at + PATCH.alpha];
    const under = (1 - hair) * shadows[cell];
    if (!hair && !under) return;
    const shown = valueAt(free, x, y),
      lit = SHADOW.colour * valueAt(light, x, y);
    const speck = hair * grain * noise(cell % grid.columns, Math.floor(cell / grid.columns));
    for (let c = 0; c < 3; c++)
      data[at + PATCH.colour + c] = shown * (data[at + PATCH.colour + c] + speck + under * lit * colour[c]);
    data[at + PATCH.alpha] = shown * (hair + under);
  });
  return patch;
}
