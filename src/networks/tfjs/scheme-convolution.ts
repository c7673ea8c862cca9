// Convolution for the wasm backend, whose matrix products are the whole cost and whose additions are nearly free.
// It avoids `slice`, `gather` and `transpose`, which take up to a hundred times as long as an addition there.
import * as tf from "@tensorflow/tfjs-core";
import { range } from "../../base/maths";
import type { Weight } from "../weights";
import { type Convolution, type Matrix, type Scheme, gradientSchemeFor, kronecker, schemeFor } from "../schemes";
import { type Keep, type Transform, interleave, resized } from "./tensors";

const mixers = new Map<string, tf.Tensor4D>();

/** The backend caches an operator for each filter tensor, so each mixing filter is made once. */
function mixer(row: number[], channels: number): tf.Tensor4D {
  const key = `${row.join()}/${channels}`;
  const filter =
    mixers.get(key) ??
    tf.keep(
      tf.tensor4d(
        row.flatMap((value) => Array<number>(channels).fill(value)),
        [row.length, 1, channels, 1],
      ),
    );
  mixers.set(key, filter);
  return filter;
}

/** Mixes neighbouring cells along one axis, once for each block. */
function mixCells(x: tf.Tensor4D, axis: number, row: number[], step: number): tf.Tensor4D {
  const outer = x.shape.slice(0, axis).reduce((a, b) => a * b, 1);
  const lines = tf.reshape<tf.Rank.R4>(x, [outer, x.shape[axis], -1, x.shape[3]]);
  const padding: tf.backend_util.ExplicitPadding = [
    [0, 0],
    [1, row.length - step - 1],
    [0, 0],
    [0, 0],
  ];
  const mixed = tf.depthwiseConv2d(lines, mixer(row, x.shape[3]), [step, 1], padding);
  return resized(mixed, x.shape, axis, mixed.shape[1]);
}

/** Interleaves two parts along x by broadcasting: `concat` would copy each pixel in a call of its own. */
function interleavePixels(parts: tf.Tensor4D[]): tf.Tensor4D {
  const { shape } = parts[0];
  const [even, odd] = parts.map((part, i) => tf.mul(tf.reshape(part, [-1, 1, shape[3]]), [[1 - i], [i]]));
  return resized(tf.add(even, odd), shape, 2, 2 * shape[2]);
}

/** `filters` holds a 1 × 1 filter for every product over the axes from `axis` on. */
function convolve(x: tf.Tensor4D, scheme: Scheme, filters: tf.Tensor4D[], axis: number): tf.Tensor4D {
  if (filters.length === 1) return tf.conv2d(x, filters[0], 1, "valid");
  return tf.tidy(() => {
    const each = filters.length / scheme.inputs.length;
    const sums: tf.Tensor4D[] = [];
    scheme.inputs.forEach((row, i) => {
      const product = convolve(
        mixCells(x, axis, row, scheme.step),
        scheme,
        filters.slice(i * each, (i + 1) * each),
        axis + 1,
      );
      const at = scheme.sums[i];
      sums[at] = at in sums ? tf.add(sums[at], product) : product;
    });
    const signedSum = (signs: number[]): tf.Tensor4D =>
      signs.reduce<tf.Tensor4D>(
        (total, sign, i) => (!sign || total === sums[i] ? total : (sign > 0 ? tf.add : tf.sub)(total, sums[i])),
        sums[signs.indexOf(1)],
      );
    const outputs = scheme.outputs.map(signedSum);
    return axis === 2 && outputs.length === 2 ? interleavePixels(outputs) : interleave(outputs, axis);
  });
}

function mixTaps({ shape, data }: Weight, mixing: Matrix): tf.Tensor4D[] {
  const [inputs, outputs] = shape.slice(-2);
  const length = inputs * outputs;
  return mixing.map((row) => {
    const mixed = new Float32Array(length);
    row.forEach((share, tap) => {
      if (share) for (let i = 0, at = tap * length; i < length; i++) mixed[i] += share * data[at + i];
    });
    return tf.tensor4d(mixed, [1, 1, inputs, outputs]);
  });
}

/** A convolution by a fixed kernel, differentiable in its input. */
export function schemeConvolution(weight: Weight, kind: Convolution, keep: Keep): Transform {
  const axes = weight.shape.length - 2;
  const outputs = weight.shape[axes + 1];
  // With so few outputs, mixing the inputs would cost more than the products that it saves.
  const narrow = outputs < 8 && axes === 2 && !kind.upsample && !kind.downsample;
  const prepare = (scheme: Scheme, adapt: (filter: tf.Tensor4D) => tf.Tensor4D) => {
    let filters: tf.Tensor4D[] | undefined;
    return (x: tf.Tensor4D): tf.Tensor4D => {
      filters ??= tf.tidy(() => mixTaps(weight, kronecker(...range(axes).map(() => scheme.taps))).map(adapt)).map(keep);
      return convolve(x, scheme, filters, 3 - axes);
    };
  };
  const whole = narrow && keep(tf.tensor4d(weight.data, weight.shape as tf.Tensor4D["shape"]));
  const forward: Transform = whole
    ? (x) => tf.conv2d(x, whole, 1, "same")
    : prepare(schemeFor(kind, true), (filter) => filter);
  const backward = prepare(gradientSchemeFor(kind), (filter) => tf.transpose(filter, [0, 1, 3, 2]));
  return tf.customGrad((x) => ({ value: forward(x as tf.Tensor4D), gradFunc: backward }));
}
