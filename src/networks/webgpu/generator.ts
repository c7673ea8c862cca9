import type { Frame } from "../frame";
import { type Generator, type Latent, type Plan, sameNumbers } from "../plan";
import type { Weights } from "../weights";
import { type Precision, createReader, write } from "./device";
import { type Graph, type Input, type Tilings, buildGraph } from "./graph";
import { submit } from "./kernel";
import { Resources } from "./resources";

/** The generator on our own WGSL kernels. */
export class WgslGenerator implements Generator {
  private readonly written = new Map<Input, number[]>();
  private readonly reader;

  static async create(
    device: GPUDevice,
    plan: Plan,
    weights: Weights,
    precision: Precision,
    tilings: Tilings = {},
  ): Promise<WgslGenerator> {
    const resources = new Resources(device, precision, weights);
    const graph = await buildGraph(resources, plan, tilings);
    await graph.pack();
    return new WgslGenerator(resources, graph, plan.imageSize);
  }

  private constructor(
    private readonly resources: Resources,
    private readonly graph: Graph,
    private readonly size: number,
  ) {
    this.reader = createReader(resources.device, graph.frame);
    resources.own(this.reader.staging);
  }

  /** The last picture, as 8-bit RGBA that stays on the GPU. */
  get pixels(): { width: number; height: number; buffer: GPUBuffer } {
    return { width: this.size, height: this.size, buffer: this.graph.pixels };
  }

  /** Submits the kernels that the change since the last run can reach, and returns how many those are. */
  run(latent: Latent): number {
    const { device } = this.resources;
    const changed = new Set<GPUBuffer>();
    for (const input of this.graph.inputs) {
      const values = input.select(latent);
      if (sameNumbers(values, this.written.get(input))) continue;
      this.written.set(input, values);
      write(device, input.buffer, new Float32Array(values));
      changed.add(input.buffer);
    }
    const reached = this.graph.steps.filter(({ reads, writes }) => {
      if (!reads.some((buffer) => changed.has(buffer))) return false;
      for (const buffer of writes) changed.add(buffer);
      return true;
    });
    submit(
      device,
      reached.map(({ kernel }) => kernel),
    );
    return reached.length;
  }

  async draw(latent: Latent): Promise<Frame> {
    this.run(latent);
    return { size: this.size, data: new Float32Array(await this.reader.read()) };
  }

  async override(weights: Weights): Promise<void> {
    this.resources.override(weights);
    await this.graph.pack();
    this.written.clear();
  }

  dispose(): void {
    this.resources.dispose();
  }
}
