import { expect, it } from "vitest";
import { range } from "./maths";
import { createRandom } from "./random";
import { dense } from "./vectors";

it.each([1, 4, 7, 58])("adds %i inputs to the bias in order, to the last bit", (inputs) => {
  const random = createRandom(inputs);
  const [kernel, bias] = [3 * inputs, 3].map((length) => Float32Array.from(random.normals(length)));
  const [input, output] = [random.normals(inputs), new Float64Array(3)];
  dense(input, kernel, bias, output);
  expect([...output]).toEqual(range(3).map((o) => input.reduce((sum, x, i) => sum + x * kernel[3 * i + o], bias[o])));
});
