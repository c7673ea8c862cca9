export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export const norm = (vector: ArrayLike<number>): number => Math.sqrt(dot(vector, vector));

/** The same direction at length 1. The zero vector has no direction, so it gets the first axis. */
export function unit(vector: ArrayLike<number>): number[] {
  const length = norm(vector);
  return Array.from(vector, (value, i) => (length > 0 ? value / length : Number(i === 0)));
}

export function distanceBetween(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - b[i]) * (a[i] - b[i]);
  return Math.sqrt(total);
}

/** output = input · kernel + bias, with a row of the kernel for each input. */
export function dense(input: ArrayLike<number>, kernel: Float32Array, bias: Float32Array, output: Float64Array): void {
  const width = output.length;
  output.set(bias);
  let i = 0;
  // Four inputs a pass spares most of the loads and stores. They add in the same order, as links depend on the sums.
  for (; i + 4 <= input.length; i += 4) {
    const [a, b, c, d] = [input[i], input[i + 1], input[i + 2], input[i + 3]];
    for (let o = 0, at = i * width; o < width; o++, at++) {
      output[o] =
        output[o] + a * kernel[at] + b * kernel[at + width] + c * kernel[at + 2 * width] + d * kernel[at + 3 * width];
    }
  }
  for (; i < input.length; i++) {
    const value = input[i];
    for (let o = 0; o < width; o++) output[o] += value * kernel[i * width + o];
  }
}

/** Solves a symmetric 3 × 3 system, given by its upper triangle. */
export function solveSymmetric(matrix: Float64Array, right: Float64Array, out: Float64Array): void {
  const a = matrix[0],
    b = matrix[1],
    c = matrix[2],
    d = matrix[3],
    e = matrix[4],
    f = matrix[5];
  const i00 = d * f - e * e,
    i01 = c * e - b * f,
    i02 = b * e - c * d;
  const i11 = a * f - c * c,
    i12 = b * c - a * e,
    i22 = a * d - b * b;
  const determinant = a * i00 + b * i01 + c * i02;
  out[0] = (i00 * right[0] + i01 * right[1] + i02 * right[2]) / determinant;
  out[1] = (i01 * right[0] + i11 * right[1] + i12 * right[2]) / determinant;
  out[2] = (i02 * right[0] + i12 * right[1] + i22 * right[2]) / determinant;
}
