import type { Weights } from "../weights";
import { type Precision, storageBuffer, write } from "./device";

/** Owns GPU buffers, and keeps the ones that hold weights in step with the weights. */
export class Resources {
  private readonly buffers: GPUBuffer[] = [];
  private readonly weightBuffers = new Map<string, GPUBuffer>();

  weights: Weights;

  constructor(
    readonly device: GPUDevice,
    readonly precision: Precision,
    private readonly original: Weights,
  ) {
    this.weights = original;
  }

  buffer(content: number | ArrayBufferView): GPUBuffer {
    return this.own(storageBuffer(this.device, content));
  }

  own(buffer: GPUBuffer): GPUBuffer {
    this.buffers.push(buffer);
    return buffer;
  }

  /** Room for `count` elements of four channels. */
  quads(count: number): GPUBuffer {
    return this.buffer(count * (this.precision === "f16" ? 8 : 16));
  }

  weight(name: string): GPUBuffer {
    const { data } = this.weights[name];
    const buffer = this.buffer(16 * Math.ceil(data.length / 4));
    write(this.device, buffer, data);
    this.weightBuffers.set(name, buffer);
    return buffer;
  }

  override(weights: Weights): void {
    this.weights = { ...this.original, ...weights };
    for (const [name, buffer] of this.weightBuffers) write(this.device, buffer, this.weights[name].data);
  }

  dispose(): void {
    for (const buffer of this.buffers) buffer.destroy();
  }
}
