import { storageBuffer, write } from "../../networks/webgpu/device";
import { bind, compile, specialise, submit } from "../../networks/webgpu/kernel";
import type { Theta } from "../../confignet/parameters";
import type { Field } from "../../base/field";
import { type Similarity, invert } from "../../base/geometry";
import { CUBIC } from "../../image/cubic";
import type { Pixels } from "../../image/pixels";
import { DYE, HAIR, TEXTURE } from "../../edits/hair/layer";
import { type Layers, PART, PATCH, PEDESTAL, POSE, SKIN, SKIN_SHADOW, TINT } from "../../edits/layers";
import type { Backdrop } from "../../edits/background/backdrop";
import { DITHER, motionOf } from "./backdrop";
import backdropCode from "./backdrop.wgsl?raw";
import { DYE_CONSTANTS } from "./dye";
import dyeCode from "./dye.wgsl?raw";
import { SHOULDER } from "../../edits/shared/expose";
import { BLACK, placeLayers } from "./paint";
import paintCode from "./paint.wgsl?raw";
import presentCode from "./present.wgsl?raw";
import sharedCode from "./shared.wgsl?raw";
import { toneTable } from "../../edits/tone/table";

/** 8-bit RGBA that is on the GPU already. */
export interface GpuPixels {
  width: number;
  height: number;
  buffer: GPUBuffer;
}

const [red, green, blue] = SKIN_SHADOW;
const CONSTANTS = Object.fromEntries(
  Object.entries({ POSE, SKIN, PART, PATCH, TINT, HAIR, TEXTURE, DYE, SHADOW: { red, green, blue } }).flatMap(
    ([layer, channels]) => Object.entries(channels).map(([name, at]) => [`${layer}_${name}`, at]),
  ),
);

/** Paints layers on the GPU, for the screen. Its buffers only ever grow, so a drag allocates none. */
export class GpuPainter {
  private readonly buffers = new Map<string, GPUBuffer>();
  private readonly uploaded = new Map<string, Pixels>();

  static async create(device: GPUDevice, format: GPUTextureFormat): Promise<GpuPainter> {
    const module = device.createShaderModule({ code: presentCode });
    const constants = { ...CONSTANTS, ...DYE_CONSTANTS, BLACK, CUBIC, SHOULDER, PEDESTAL, DITHER };
    const kernel = (code: string): Promise<GPUComputePipeline> =>
      compile(device, specialise(sharedCode + code, {}, constants));
    const [painting, replacing, presenting] = await Promise.all([
      kernel(paintCode + dyeCode),
      kernel(backdropCode),
      device.createRenderPipelineAsync({
        layout: "auto",
        vertex: { module },
        fragment: { module, targets: [{ format }] },
      }),
    ]);
    return new GpuPainter(device, painting, replacing, presenting);
  }

  private constructor(
    private readonly device: GPUDevice,
    private readonly painting: GPUComputePipeline,
    private readonly replacing: GPUComputePipeline,
    private readonly presenting: GPURenderPipeline,
  ) {}

  upload(pixels: Pixels, name = "source"): GpuPixels {
    const buffer = this.room(name, pixels.data.byteLength);
    if (this.uploaded.get(name) !== pixels) write(this.device, buffer, pixels.data);
    this.uploaded.set(name, pixels);
    return { width: pixels.width, height: pixels.height, buffer };
  }

  /** The result is good until the next call. */
  paint(source: GpuPixels, faces: Layers[], fromPhoto: Similarity, backdrop?: Backdrop): GpuPixels {
    const picture = this.paintFaces(source, faces, fromPhoto, "painted");
    if (!backdrop) return picture;
    const { blurred, blur, colour, plain, gain, transparency } = backdrop;
    const background = this.paintFaces(
      this.upload(backdrop.background, "background"),
      motionOf(faces),
      fromPhoto,
      "moved",
    );
    const { a, tx, ty } = invert(fromPhoto);
    const job = [a, tx, ty, blur, ...colour, plain, ...gain, transparency, source.width, source.height, 0, 0];
    return this.run(this.replacing, job, [blurred], [picture, background], "replaced");
  }

  private paintFaces(source: GpuPixels, faces: Layers[], fromPhoto: Similarity, name: string): GpuPixels {
    return faces.reduce((picture, layers, turn) => {
      const { toPicture, toFrame, rect, grain, patches, tints } = placeLayers(layers, fromPhoto, source);
      const { pose, skin, hair, parts, gains, saturation, tint } = layers;
      const job = [
        ...[toFrame.a, toFrame.b, toFrame.tx, toFrame.ty, toPicture.a, toPicture.b, source.width, source.height],
        ...[rect.x, rect.y, rect.width, rect.height, grain, parts.length, gains.length, saturation, ...tint, 0],
        ...[patches.length, tints.length, 0, 0],
      ];
      const fields = [pose, skin, hair?.matte, hair?.texture, hair?.dye, ...parts, ...gains, ...patches, ...tints];
      return this.run(this.painting, job, fields, [picture], `${name}${turn % 2}`);
    }, source);
  }

  /** Runs a kernel on each pixel, into the buffer called `name`. The fields' headers follow `job`. */
  private run(
    pipeline: GPUComputePipeline,
    job: number[],
    fields: (Field | undefined)[],
    pictures: GpuPixels[],
    name: string,
  ): GpuPixels {
    const { device } = this;
    const [{ width, height }] = pictures;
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
    const buffer = this.room(name, 4 * width * height);
    const inputs = [
      this.fill("job", new Float32Array([...job, ...headers])),
      values,
      ...pictures.map((each) => each.buffer),
    ];
    const bindings = bind(device, pipeline, [...inputs, buffer]);
    submit(device, [{ pipeline, bindings, groups: [Math.ceil(width / 8), Math.ceil(height / 8)] }]);
    return { width, height, buffer };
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
