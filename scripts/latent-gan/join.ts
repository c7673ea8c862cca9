import { Matrix } from "ml-matrix";
import { sum } from "../../src/base/maths";
import type { Gan } from "./gan";
import type { Dense } from "./mlp";

/** The layers side by side, each reading only its own inputs. */
export function sideBySide(layers: Dense[]): Dense {
  const kernel = Matrix.zeros(
    sum(layers.map(({ kernel }) => kernel.rows)),
    sum(layers.map(({ kernel }) => kernel.columns)),
  );
  let [row, column] = [0, 0];
  for (const layer of layers) {
    kernel.setSubMatrix(layer.kernel, row, column);
    row += layer.kernel.rows;
    column += layer.kernel.columns;
  }
  return { kernel, bias: Matrix.rowVector(layers.flatMap(({ bias }) => bias.to1DArray())) };
}

/** The layer followed by a linear map. */
export const thenMapped = ({ kernel, bias }: Dense, map: Matrix): Dense => ({
  kernel: kernel.mmul(map),
  bias: bias.mmul(map),
});

/**
 * One GAN for whole rows, from a GAN for each run of columns. `sharing` maps its noise to the parts' noises, which
 * ties them together, and its critic's score is the sum of theirs.
 */
export function joinGans(parts: Gan[], sharing: Matrix): Gan {
  const stack = (side: "generator" | "critic") =>
    parts[0][side].map((_, i) => sideBySide(parts.map((part) => part[side][i])));
  const fed = ({ kernel, bias }: Dense): Dense => ({ kernel: sharing.mmul(kernel), bias });
  const [generator, critic] = [stack("generator"), stack("critic")];
  return {
    generator: generator.with(0, fed(generator[0])),
    linear: fed(sideBySide(parts.map(({ linear }) => linear))),
    critic: critic.with(2, thenMapped(critic[2], Matrix.ones(parts.length, 1))),
  };
}
