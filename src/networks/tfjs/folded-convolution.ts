// Convolution for the GPU backends, from a few large stock ops, so that it is differentiable in its kernel too.
import * as tf from "@tensorflow/tfjs-core";
import { range } from "../../base/maths";
import { type Convolution, type Matrix, identity, kronecker, schemeFor } from "../schemes";
import { type Keep, type Transform, interleave } from "./tensors";

/** One set of outputs along an axis: its taps, and the zeros before and after its input. */
interface Phase {
  taps: Matrix;
  padding: [number, number];
}

function phasesOf(kind: Convolution): Phase[] {
  const pad = kind.kernel >> 1;
  // With stride 2 over an even size, no output reads past the end.
  if (!kind.upsample) return [{ taps: identity(kind.kernel), padding: [pad, kind.downsample ? 0 : pad] }];
  const { taps } = schemeFor(kind, false);
  return range(2).map((phase) => ({ taps: taps.slice(2 * phase, 2 * phase + 2), padding: [1 - phase, phase] }));
}

/** The volume's depth taps side by side in the channels, with depth as the batch. */
function stackDepth(x: tf.Tensor4D, { taps, padding }: Phase): tf.Tensor4D {
  const padded = tf.pad(x, [padding, [0, 0], [0, 0], [0, 0]]);
  return tf.concat(
    taps.map((_, tap) => tf.slice(padded, [tap], [x.shape[0]])),
    3,
  );
}

export function foldedConvolution(kernel: tf.Tensor, kind: Convolution, keep: Keep): Transform {
  const [inputs, outputs] = kernel.shape.slice(-2);
  const volume = kernel.rank === 5;
  const phases = phasesOf(kind);
  const fold = (depth: Matrix, y: Matrix, x: Matrix): tf.Tensor4D => {
    if (!volume && !kind.upsample) return kernel as tf.Tensor4D;
    const byDepth = depth.map((row) => kronecker([row], y, x));
    const mixing = range(y.length * x.length).flatMap((cell) => byDepth.map((rows) => rows[cell]));
    const folded = () => tf.matMul(tf.tensor2d(mixing), tf.reshape(kernel, [mixing[0].length, -1]));
    return keep(tf.tidy(() => tf.reshape<tf.Rank.R4>(folded(), [y.length, x.length, depth.length * inputs, outputs])));
  };
  const depthPhases = volume ? phases : [{ taps: identity(1), padding: [0, 0] } satisfies Phase];
  const filters = depthPhases.map((depth) => phases.map((y) => phases.map((x) => fold(depth.taps, y.taps, x.taps))));

  return (input) =>
    interleave(
      depthPhases.map((depth, d) => {
        const planes = volume ? stackDepth(input, depth) : input;
        const convolve = (y: number, x: number): tf.Tensor4D =>
          tf.conv2d(planes, filters[d][y][x], kind.downsample ? 2 : 1, [
            [0, 0],
            phases[y].padding,
            phases[x].padding,
            [0, 0],
          ]);
        return interleave(
          phases.map((_, y) =>
            interleave(
              phases.map((_, x) => convolve(y, x)),
              2,
            ),
          ),
          1,
        );
      }),
      0,
    );
}
