import type { Layer } from "../plan";
import { type Scheme, identity, schemeFor } from "../schemes";

/** What one thread computes. Per axis (x, y): whether it uses the fewest products, and how many blocks it takes. */
export interface Tiling {
  fewest: [boolean, boolean];
  blocks: [number, number];
  /** Groups of four output channels. */
  slices: number;
}

export const WORKGROUP = 64;

export const slicesOf = (channels: number): number => Math.ceil(channels / 4);

/** A layer under a tiling: its schemes and how its threads cover it. */
export interface Shape {
  x: Scheme;
  y: Scheme;
  depth: Scheme;
  slices: number;
  /** Threads along x and y, and workgroups, for one output depth and one group of slices. */
  threads: [number, number];
  groups: number;
  depths: number;
}

export function shapeOf(layer: Layer, tiling: Tiling): Shape {
  const [x, y] = tiling.fewest.map((fewest) => schemeFor(layer, fewest));
  const sides = [layer.inputSize, layer.inputHeight ?? layer.inputSize];
  const [across, down] = [x, y].map(({ step }, axis) => Math.ceil(sides[axis] / (step * tiling.blocks[axis])));
  const flat = { step: 1, taps: identity(1), inputs: identity(1), sums: [0], outputs: identity(1) };
  let { slices } = tiling;
  while (slicesOf(layer.outputs) % slices) slices--;
  return {
    x,
    y,
    depth: layer.volume ? schemeFor(layer, false) : flat,
    slices,
    threads: [across, down],
    groups: Math.ceil((across * down) / WORKGROUP),
    depths: layer.volume ? layer.size : 1,
  };
}

const tiling = (fewestX: boolean, fewestY: boolean, x: number, y: number, slices: number): Tiling => ({
  fewest: [fewestX, fewestY],
  blocks: [x, y],
  slices,
});

/**
 * Tilings worth timing. The first is the default: at most 64 live sums, which every GPU keeps in registers, and
 * each weight used at least twice. Then come a smaller one, for GPUs with more lanes than the layer has threads,
 * and ones that spend registers to save products.
 */
export function candidates(layer: Layer): Tiling[] {
  if (layer.kernel === 1)
    return [tiling(false, false, 2, 2, 2), tiling(false, false, 1, 1, 2), tiling(false, false, 2, 2, 4)];
  if (layer.upsample) {
    const blocks = layer.inputSize < 16 ? 1 : 2;
    return [
      tiling(false, false, 1, blocks, 2),
      tiling(true, true, 1, 1, 1),
      tiling(true, true, 1, blocks, 2),
      tiling(true, true, 1, 1, 4),
    ];
  }
  return [
    tiling(true, false, 1, 2, 2),
    tiling(false, false, 1, 2, 1),
    tiling(true, true, 1, 1, 2),
    tiling(true, false, 1, 2, 4),
    tiling(true, true, 1, 1, 4),
  ];
}
