import { range } from "../../base/maths";
import type { Layer } from "../plan";
import type { Scheme } from "../schemes";
import template from "./convolution.wgsl?raw";
import type { Precision } from "./device";
import { specialise } from "./kernel";
import { type Shape, type Tiling, WORKGROUP, slicesOf } from "./tiling";

/** A scheme repeated `blocks` times along its axis. */
function repeat({ step, inputs, sums, outputs }: Scheme, blocks: number) {
  const sumsInBlock = outputs[0].length;
  const shifted = (row: number[], by: number): number[] => [...Array<number>(by).fill(0), ...row];
  return {
    advance: step * blocks,
    cells: inputs[0].length + step * (blocks - 1),
    sums: sumsInBlock * blocks,
    /** For each weight, its uses. */
    products: inputs.map((row, i) =>
      range(blocks).map((block) => ({ input: shifted(row, block * step), sum: sums[i] + block * sumsInBlock })),
    ),
    outputs: range(blocks).flatMap((block) => outputs.map((row) => shifted(row, block * sumsInBlock))),
  };
}

/** Collects statements, naming each distinct expression once, where it is first needed. */
class Block {
  readonly lines: string[] = [];
  private readonly names = new Map<string, string>();

  constructor(private readonly prefix: string) {}

  value(expression: string): string {
    const known = this.names.get(expression);
    if (known) return known;
    const name = `${this.prefix}${this.names.size}`;
    this.names.set(expression, name);
    this.lines.push(`let ${name} = ${expression};`);
    return name;
  }

  /** Signs are 1, 0 or −1: schemes keep their fractions in the weights. */
  signedSum(signs: number[], term: (index: number) => string): string {
    const terms = signs.flatMap((sign, i) => (sign ? [`${sign > 0 ? "+" : "-"} ${term(i)}`] : []));
    return this.value(terms.join(" ").replace(/^\+ /, ""));
  }
}

export function convolutionCode(
  layer: Layer,
  tiling: Tiling,
  shape: Shape,
  slope: number,
  precision: Precision,
): string {
  const [x, y] = [repeat(shape.x, tiling.blocks[0]), repeat(shape.y, tiling.blocks[1])];
  const pad = layer.kernel >> 1;
  const slices = range(shape.slices);
  const products = x.products.length * y.products.length;
  const sumName = (slice: number, row: number, column: number): string => `sum${slice}_${row}_${column}`;

  const declare = new Block("place");
  for (const slice of slices)
    for (const row of range(y.sums))
      for (const column of range(x.sums)) declare.lines.push(`var ${sumName(slice, row, column)} = vec4f();`);

  const accumulate = new Block("v");
  const load = (row: number, column: number): string => {
    const cell = declare.value(`tile * vec2(${x.advance}, ${y.advance}) + vec2(${column - pad}, ${row - pad})`);
    const inside = declare.value(`all(vec2u(${cell}) < vec2(INPUT_WIDTH, INPUT_HEIGHT))`);
    const offset = declare.value(`select(0, ${cell}.y * INPUT_WIDTH + ${cell}.x, ${inside})`);
    return accumulate.value(`select(Quad(), Quad(vec4f(input[plane + ${offset}]) * scale + shift), ${inside})`);
  };
  const weightsOfSlice = shape.depth.taps.length * slicesOf(layer.inputs) * products;
  y.products.forEach((rowUses, rowWeight) =>
    x.products.forEach((columnUses, columnWeight) => {
      for (const slice of slices) {
        const at = slice * weightsOfSlice + rowWeight * x.products.length + columnWeight;
        const weight = accumulate.value(`weights[w + ${at}]`);
        for (const row of rowUses)
          for (const column of columnUses) {
            const input = accumulate.signedSum(row.input, (i) => accumulate.signedSum(column.input, (j) => load(i, j)));
            const sum = sumName(slice, row.sum, column.sum);
            // A float16 sum over hundreds of channels would drift, so only four products at a time stay in float16.
            accumulate.lines.push(
              precision === "f16"
                ? `${sum} += vec4f(${weight} * ${input});`
                : range(4)
                    .map((i) => `${sum} = fma(${weight}[${i}], vec4(${input}[${i}]), ${sum});`)
                    .join(" "),
            );
          }
      }
    }),
  );

  const store = new Block("out");
  for (const slice of slices) {
    const stored = y.outputs.flatMap((rowSigns, row) =>
      x.outputs.map((columnSigns, column) => {
        const total = store.signedSum(rowSigns, (i) => store.signedSum(columnSigns, (j) => sumName(slice, i, j)));
        const place = `tile.x * ${x.outputs.length} + ${column}, tile.y * ${y.outputs.length} + ${row}`;
        return store.value(`store(${total}, ${place}, depth, firstSlice + ${slice})`);
      }),
    );
    const moments = store.value(stored.join(" + "));
    store.lines.push(
      `if (NORMALISED) { moments[${2 * slice}][lane] = ${moments}[0]; moments[${2 * slice + 1}][lane] = ${moments}[1]; }`,
    );
  }

  const inputHeight = layer.inputHeight ?? layer.inputSize;
  const depthPhases = layer.volume && layer.upsample ? 2 : 1;
  const code = template
    .replace("// DECLARE", declare.lines.join("\n"))
    .replace("// ACCUMULATE", accumulate.lines.join("\n"))
    .replace("// STORE", store.lines.join("\n"));
  return specialise(
    code,
    { Real: precision },
    {
      WORKGROUP,
      WIDTH: layer.size,
      HEIGHT: (inputHeight * layer.size) / layer.inputSize,
      INPUT_WIDTH: layer.inputSize,
      INPUT_HEIGHT: inputHeight,
      INPUT_SLICES: slicesOf(layer.inputs),
      OUTPUT_SLICES: slicesOf(layer.outputs),
      TILE_SLICES: shape.slices,
      THREADS_ACROSS: shape.threads[0],
      GROUPS: shape.groups,
      PRODUCTS: products,
      DEPTHS: shape.depths,
      INPUT_DEPTHS: layer.volume ? layer.inputSize : 1,
      DEPTH_PHASES: depthPhases,
      DEPTH_TAPS: shape.depth.taps.length / depthPhases,
      DEPTH_PAD: layer.volume ? pad : 0,
      NOISY: layer.noise,
      NORMALISED: layer.stage !== null,
      SLOPE: layer.activate ? slope : 1,
    },
  );
}
