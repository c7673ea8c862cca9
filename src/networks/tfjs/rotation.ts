import * as tf from "@tensorflow/tfjs-core";
import { clamp } from "../../base/maths";
import { rotationRows } from "../plan";

const CORNERS = 8;

/** For each voxel in turn, the eight voxels that its trilinear sample reads and their shares. */
export function trilinearTaps(size: number, pose: readonly number[]): { sources: Int32Array; shares: Float32Array } {
  const rows = rotationRows(pose);
  const centre = (size - 1) / 2;
  const sources = new Int32Array(CORNERS * size ** 3);
  const shares = new Float32Array(sources.length).fill(1);
  for (let voxel = 0; voxel < size ** 3; voxel++) {
    const [w, h, d] = [voxel % size, Math.floor(voxel / size) % size, Math.floor(voxel / size ** 2)];
    for (let axis = 0, stride = 1; axis < 3; axis++, stride *= size) {
      const row = rows[axis];
      const place = clamp(row[0] * (w - centre) + row[1] * (h - centre) + row[2] * (d - centre) + centre, 0, size - 1);
      const low = Math.min(Math.floor(place), size - 2);
      for (let corner = 0; corner < CORNERS; corner++) {
        const side = (corner >> axis) & 1;
        sources[voxel * CORNERS + corner] += (low + side) * stride;
        shares[voxel * CORNERS + corner] *= side ? place - low : 1 - (place - low);
      }
    }
  }
  return { sources, shares };
}

/** Differentiable in the volume, which is [depth, height, width, channel]. */
export function rotateVolume(volume: tf.Tensor4D, pose: readonly number[]): tf.Tensor4D {
  const [size, , , channels] = volume.shape;
  const { sources, shares } = trilinearTaps(size, pose);
  if (tf.getBackend() !== "wasm") {
    const corners = tf.gather(tf.reshape(volume, [-1, channels]), tf.tensor1d(sources, "int32"));
    const weighted = tf.mul(corners, tf.tensor2d(shares, [shares.length, 1]));
    return tf.reshape(tf.sum(tf.reshape(weighted, [-1, CORNERS, channels]), 1), volume.shape);
  }

  // On wasm `gather` is ten times slower than this loop, and has no gradient.
  const resample = (input: tf.Tensor, backward: boolean): tf.Tensor4D => {
    const from = input.dataSync();
    const to = new Float32Array(from.length);
    for (let tap = 0; tap < sources.length; tap++) {
      const [voxel, source, share] = [Math.floor(tap / CORNERS) * channels, sources[tap] * channels, shares[tap]];
      const [read, write] = backward ? [voxel, source] : [source, voxel];
      for (let c = 0; c < channels; c++) to[write + c] += share * from[read + c];
    }
    return tf.tensor4d(to, volume.shape);
  };
  return tf.customGrad<tf.Tensor4D>((x) => ({
    value: resample(x as tf.Tensor, false),
    gradFunc: (dy: tf.Tensor) => resample(dy, true),
  }))(volume);
}
