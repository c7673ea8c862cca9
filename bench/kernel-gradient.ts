// The wasm backend has no gradient for a convolution's kernel. This one lets a machine without a GPU measure what
// refining all weights achieves.
import * as tf from "@tensorflow/tfjs-core";
import { range } from "../src/base/maths";

type Attributes = tf.Conv2DBackpropFilterAttrs & tf.Conv2DBackpropInputAttrs & { pad: tf.backend_util.ExplicitPadding };

function replaceKernel(
  kernelName: string,
  compute: (inputs: Record<string, tf.Tensor4D>, attributes: Attributes) => tf.Tensor,
): void {
  const stock = tf.getKernel(kernelName, "wasm") as tf.KernelConfig | undefined;
  if (stock) tf.unregisterKernel(kernelName, "wasm");
  tf.registerKernel({
    kernelName,
    backendName: "wasm",
    // The person segmenter upsamples with the stock kernel, at stride 2.
    kernelFunc: (call) =>
      stock && call.attrs?.strides !== 1
        ? stock.kernelFunc(call)
        : tf.tidy(() => compute(call.inputs as Record<string, tf.Tensor4D>, call.attrs as unknown as Attributes)),
  });
}

/** For stride 1, which is all that the generator uses. */
export function registerKernelGradient(): void {
  replaceKernel(tf.Conv2DBackpropFilter, ({ x, dy }, { pad, filterShape }) => {
    const [rows, columns, inputs, outputs] = filterShape;
    const padded = tf.pad(x, pad);
    const [, , width] = padded.shape;
    // With both laid out as long rows of the padded width, a tap is a plain offset.
    const flat = tf.reshape(
      tf.pad(padded, [
        [0, 1],
        [0, 0],
        [0, 0],
        [0, 0],
      ]),
      [-1, inputs],
    );
    const spread = tf.reshape(
      tf.pad(dy, [
        [0, 0],
        [0, rows - 1],
        [0, columns - 1],
        [0, 0],
      ]),
      [-1, outputs],
    );
    const left = tf.transpose(spread);
    const taps = range(rows * columns).map((tap) =>
      tf.transpose(
        tf.matMul(left, tf.slice(flat, [Math.floor(tap / columns) * width + (tap % columns)], [spread.shape[0]])),
      ),
    );
    return tf.reshape(tf.concat(taps), filterShape);
  });
  replaceKernel(tf.Conv2DBackpropInput, ({ dy, filter }, { pad }) => {
    const flipped = tf.transpose(tf.reverse(filter, [0, 1]), [0, 1, 3, 2]);
    const [down, across] = [0, 1].map((axis): [number, number] => [
      filter.shape[axis] - 1 - pad[axis + 1][0],
      filter.shape[axis] - 1 - pad[axis + 1][1],
    ]);
    return tf.conv2d(dy, flipped, 1, [[0, 0], down, across, [0, 0]]);
  });
}
