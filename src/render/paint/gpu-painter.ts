import { storageBuffer, write } from "../../networks/webgpu/device";
import { bind, compile, specialise, submit } from "../../networks/webgpu/kernel";
import type { Theta } from "../../confignet/parameters";
import type { Field } from "../../base/field";
import type { Similarity } from "../../base/geometry";
import type { Pixels } from "../../image/pixels";
import { DYE, HAIR, TEXTURE } from "../../edits/hair/layer";
import { type Layers, PART, PEDESTAL, POSE, SKIN } from "../../edits/layers";
import { DYE_CONSTANTS } from "./dye";
import dyeCode from "./dye.wgsl?raw";
import { SHOULDER } from "./expose";
import { CUBIC, SKIN_SHADOW, placeLayers } from "./paint";
import paintCode from "./paint.wgsl?raw";
import presentCode from "./present.wgsl?raw";
import { toneTable } from "../../edits/tone/table";

/** 8-bit RGBA that is on the GPU already. */
export interface GpuPixels {
  width: number;
  height: number;
  buffer: GPUBuffer;
}

const [red, green, blue] = SKIN_SHADOW;
const CONSTANTS = Object.fromEntries(
  Object.entries({ POSE, SKIN, PART, HAIR, TEXTURE, DYE, SHADOW: { red, green, blue } }).flatMap(([layer, channels]) =>
    Object.entries(channels).map(([name, at]) => [`${layer}_${name}`, at]),
  ),
);

/** Paints layers on the GPU, for the screen. Its buffers only ever grow, so a drag allocates none. */
export class GpuPainter {
  private readonly buffers = new Map<string, GPUBuffer>();
  private uploaded?: Pixels;

  static async create(device: GPUDevice, format: GPUTextureFormat): Promise<GpuPainter> {
    const module = device.createShaderModule({ code: presentCode });
    const [painting, presenting] = await Promise.all([
      compile(
        device,
        specialise(paintCode + dyeCode, {}, { ...CONSTANTS, ...DYE_CONSTANTS, CUBIC, SHOULDER, PEDESTAL }),
      ),
      device.createRenderPipelineAsync({
        layout: "auto",
        vertex: { module },
        fragment: { module, targets: [{ format }] },
      }),
    ]);
    return new GpuPainter(device, painting, presenting);
  }

  private constructor(
    private readonly device: GPUDevice,
    private readonly painting: GPUComputePipeline,
    private readonly presenting: GPURenderPipeline,
  ) {}

  upload(pixels: Pixels): GpuPixels {
    const buffer = this.room("source", pixels.data.byteLength);
    if (this.uploaded !== pixels) write(this.device, buffer, pixels.data);
    this.uploaded = pixels;
    return { width: pixels.width, height: pixels.height, buffer };
  }

  /** The result is good until the next call. */
  paint(source: GpuPixels, faces: Layers[], fromPhoto: Similarity): GpuPixels {
    const { device, painting } = this;
    const { width, height } = source;
    return faces.reduce((picture, layers, turn) => {
      const { toPicture, toFrame, rect, grain } = placeLayers(layers, fromPhoto, source);
      const { pose, skin, hair, parts, gains } = layers;
      const fields: (Field | undefined)[] = [pose, skin, hair?.matte, hair?.texture, hair?.dye, ...parts, ...gains];
      const values = this.room(
        "values",
        fields.reduce((bytes, field) => bytes + (field?.data.byteLength ?? 0), 4),
      );
      let start = 0;
      const headers = fields.flatMap((field) => {
        if (!field) return Array<number>(8).fill(0);
        const { x, y, step, columns, rows, channels, data } = field;
        write(device, values, data, 4 * start);
        start += data.length;
        return [x, y, step, start - data.length, columns, rows, channels, 0];
      });
      const job = this.fill(
        "job",
        new Float32Array([
          ...[toFrame.a, toFrame.b, toFrame.tx, toFrame.ty, toPicture.a, toPicture.b, width, height],
          ...[rect.x, rect.y, rect.width, rect.height, grain, parts.length, gains.length, 0],
          ...headers,
        ]),
      );
      const buffer = this.room(`painted${turn % 2}`, 4 * width * height);
      const bindings = bind(device, painting, [job, values, picture.buffer, buffer]);
      submit(device, [{ pipeline: painting, bindings, groups: [Math.ceil(width / 8), Math.ceil(height / 8)] }]);
      return { width, height, buffer };
    }, source);
  }

  present({ width, buffer }: GpuPixels, tone: Theta, target: GPUTexture): void {
    const { device, presenting } = this;
    const screen = this.fill("screen", Uint32Array.of(width, ...toneTable(tone)));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(presenting);
    pass.setBindGroup(0, bind(device, presenting, [screen, buffer]));
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  private fill(name: string, data: ArrayBufferView): GPUBuffer {
    const buffer = this.room(name, data.byteLength);
    write(this.device, buffer, data);
    return buffer;
  }

  private room(name: string, bytes: number): GPUBuffer {
    const known = this.buffers.get(name);
    if (known && known.size >= bytes) return known;
    known?.destroy();
    const buffer = storageBuffer(this.device, 2 ** Math.ceil(Math.log2(bytes)));
    this.buffers.set(name, buffer);
    return buffer;
  }
}
