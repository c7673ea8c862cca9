import { type Plan, allLayers } from "../../src/networks/plan";
import { candidates, shapeOf } from "../../src/networks/webgpu/tiling";

const rounded = (value: number): number => Number(value.toPrecision(3));

/** Each convolution's arithmetic, and the float16 bytes that must cross the memory bus at least once. */
export function kernelCosts(plan: Plan): Record<string, Record<string, number>> {
  const rows = allLayers(plan).map((layer): [string, Record<string, number>] => {
    const { x, y, depth, threads, depths, slices } = shapeOf(layer, candidates(layer)[0]);
    const axes = layer.volume ? 3 : 2;
    const blocks = (layer.inputSize / x.step) * (layer.inputSize / y.step) * (layer.volume ? layer.inputSize : 1);
    const products = x.taps.length * y.taps.length * depth.taps.length * layer.inputs * layer.outputs;
    return [
      layer.name,
      {
        "M multiply-adds as written": (layer.size ** axes * layer.kernel ** axes * layer.inputs * layer.outputs) / 1e6,
        "M as run": (blocks * products) / 1e6,
        "MB moved":
          (2 * (layer.inputSize ** axes * layer.inputs + layer.size ** axes * layer.outputs + products)) / 1e6,
        "k threads": (threads[0] * threads[1] * depths * Math.ceil(layer.outputs / 4)) / slices / 1e3,
      },
    ];
  });
  const total = Object.fromEntries(
    Object.keys(rows[0][1]).map((key) => [key, rows.reduce((all, [, row]) => all + row[key], 0)]),
  );
  return Object.fromEntries(
    [...rows, ["total", total] as const].map(([name, row]) => [
      name,
      Object.fromEntries(Object.entries(row).map(([key, value]) => [key, rounded(value)])),
    ]),
  );
}
