import { type Field, eachCell, luma } from "../../base/field";
import { sum } from "../../base/maths";
import { PEDESTAL } from "../layers";

export const redness = (rgb: ArrayLike<number>, at = 0): number => (rgb[at] - rgb[at + 1]) / (rgb[at] + PEDESTAL);

/** Black where nothing has weight. `weightAt` is given each cell's place, and where its colour starts. */
export function meanUnder(rgb: Field, weightAt: (x: number, y: number, at: number) => number): number[] {
  const sums = [0, 0, 0];
  let total = 1e-12;
  eachCell(rgb, (x, y, cell) => {
    const weight = weightAt(x, y, 3 * cell);
    total += weight;
    for (let c = 0; c < 3; c++) sums[c] += weight * rgb.data[3 * cell + c];
  });
  return sums.map((value) => value / total);
}

/** A linear model of a log colour's luma, red less green, and blue less green: a weight for each cause, then a constant. */
type ColourModel = Record<"lightness" | "red" | "blue", number[]>;

export function predictColour(model: ColourModel, causes: number[][]): number[] {
  const logs = causes.map((colour) => colour.map((value) => Math.log(value + PEDESTAL)));
  const predict = (weights: number[], read: (log: number[]) => number): number =>
    sum([...logs.map(read), 1].map((value, i) => value * weights[i]));
  const hue = [predict(model.red, ([r, g]) => r - g), 0, predict(model.blue, ([, g, b]) => b - g)];
  const green = predict(model.lightness, (log) => luma(log)) - luma(hue);
  return hue.map((value) => Math.max(0, Math.exp(green + value) - PEDESTAL));
}
