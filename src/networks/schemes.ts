import { range } from "../base/maths";

export type Matrix = number[][];

/**
 * A way to convolve along one axis. Product i multiplies the kernel's taps mixed by `taps[i]` with the inputs mixed
 * by `inputs[i]`, and adds to sum `sums[i]`; `outputs` mixes the sums. Several axes combine as a tensor product.
 */
export interface Scheme {
  /** Input cells from one block of outputs to the next. */
  step: number;
  taps: Matrix;
  /** Column 0 is the cell under the kernel's first tap. */
  inputs: Matrix;
  sums: number[];
  outputs: Matrix;
}

export const identity = (size: number): Matrix => range(size).map((i) => range(size).map((j) => Number(i === j)));

const direct = (kernel: number): Scheme => ({
  step: 1,
  taps: identity(kernel),
  inputs: identity(kernel),
  sums: range(kernel).map(() => 0),
  outputs: [[1]],
});

/** Winograd's F(2, 3): four products for two outputs, not six. */
const WINOGRAD: Scheme = {
  step: 2,
  taps: [
    [1, 0, 0],
    [0.5, 0.5, 0.5],
    [0.5, -0.5, 0.5],
    [0, 0, 1],
  ],
  inputs: [
    [1, 0, -1, 0],
    [0, 1, 1, 0],
    [0, -1, 1, 0],
    [0, 1, 0, -1],
  ],
  sums: [0, 1, 2, 3],
  outputs: [
    [1, 1, 1, 0],
    [0, 1, -1, -1],
  ],
};

/** After nearest-neighbour doubling two of three taps see the same cell, so they add up: four products, not six. */
const FOLDED: Scheme = {
  step: 1,
  taps: [
    [1, 0, 0],
    [0, 1, 1],
    [1, 1, 0],
    [0, 0, 1],
  ],
  inputs: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  sums: [0, 0, 1, 1],
  outputs: identity(2),
};

/** Both doubled outputs share the whole kernel times the centre cell, and differ by one neighbour: three products. */
const DIFFERENCED: Scheme = {
  step: 1,
  taps: [
    [1, 0, 0],
    [1, 1, 1],
    [0, 0, 1],
  ],
  inputs: [
    [1, -1, 0],
    [0, 1, 0],
    [0, -1, 1],
  ],
  sums: [0, 1, 2],
  outputs: [
    [1, 1, 0],
    [0, 1, 1],
  ],
};

const STRIDED: Scheme = { ...direct(3), step: 2 };

// Each of these carries a gradient back through the scheme that it is named after, as a forward convolution.
const WINOGRAD_BACK: Scheme = { ...WINOGRAD, taps: WINOGRAD.taps.map((row) => row.toReversed()) };
const DIFFERENCED_BACK: Scheme = {
  step: 2,
  taps: DIFFERENCED.taps,
  inputs: [
    [0, -1, 0, 1],
    [0, 1, 1, 0],
    [1, 0, -1, 0],
  ],
  sums: [0, 0, 0],
  outputs: [[1]],
};
const STRIDED_BACK: Scheme = {
  step: 1,
  taps: identity(3),
  inputs: [
    [0, 0, 1],
    [0, 1, 0],
    [0, 1, 0],
  ],
  sums: [1, 0, 1],
  outputs: identity(2),
};

export interface Convolution {
  kernel: number;
  upsample: boolean;
  /** Stride 2. */
  downsample?: boolean;
}

export function gradientSchemeFor({ kernel, upsample, downsample }: Convolution): Scheme {
  if (kernel === 1) return direct(1);
  return upsample ? DIFFERENCED_BACK : downsample ? STRIDED_BACK : WINOGRAD_BACK;
}

/** `fewestProducts` trades multiplications for additions and more live sums. */
export function schemeFor(layer: Convolution, fewestProducts: boolean): Scheme {
  if (layer.kernel === 1) return direct(1);
  if (layer.downsample) return STRIDED;
  if (layer.upsample) return fewestProducts ? DIFFERENCED : FOLDED;
  return fewestProducts ? WINOGRAD : direct(layer.kernel);
}

export const kronecker = (...matrices: Matrix[]): Matrix =>
  matrices.reduce((a, b) => a.flatMap((rowA) => b.map((rowB) => rowA.flatMap((x) => rowB.map((y) => x * y)))));
