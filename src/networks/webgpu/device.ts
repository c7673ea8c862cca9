export type Precision = "f32" | "f16";

/** A GPU that is itself software runs the generator slower than WebAssembly does. */
export const SOFTWARE_GPU = /swiftshader|llvmpipe|lavapipe|software|basic render/i;

export const isSoftware = ({ info }: GPUAdapter): boolean =>
  info.isFallbackAdapter || SOFTWARE_GPU.test(describeAdapter(info));

/** Firefox tells nothing. */
export const describeAdapter = (info: GPUAdapterInfo): string =>
  [info.vendor, info.architecture, info.description].filter(Boolean).join(" ") || "unnamed";

/** A software adapter only emulates float16, at half the speed. */
export const precisionFor = (adapter: GPUAdapter): Precision =>
  adapter.features.has("shader-f16") && !isSoftware(adapter) ? "f16" : "f32";

export function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const wanted: GPUFeatureName[] = ["shader-f16"];
  return adapter.requestDevice({ requiredFeatures: wanted.filter((feature) => adapter.features.has(feature)) });
}

/** Runs `work`, and turns any GPU error that it causes into a rejection: WebGPU itself fails silently. */
export async function checked<T>(device: GPUDevice, work: () => T | Promise<T>): Promise<T> {
  const filters: GPUErrorFilter[] = ["validation", "out-of-memory", "internal"];
  for (const filter of filters) device.pushErrorScope(filter);
  const working = (async () => work())();
  const [result, ...errors] = await Promise.all([working, ...filters.map(() => device.popErrorScope())]);
  const error = errors.find(Boolean);
  if (error) throw new Error(`The GPU failed: ${error.message}`);
  return result;
}

/**
 * Wraps a wait for the GPU. Firefox notices finished work only every 100 ms, or when more is submitted (its bug
 * 1870699), which would make every GPU a slow one. The pauses grow, so a long wait submits little.
 */
function promptly<T>(device: GPUDevice, waiting: Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout>;
  const nudge = (ms: number): void => {
    timer = setTimeout(() => {
      device.queue.submit([]);
      nudge(1.1 * ms);
    }, ms);
  };
  nudge(2);
  return waiting.finally(() => clearTimeout(timer));
}

export const workDone = (device: GPUDevice): Promise<void> => promptly(device, device.queue.onSubmittedWorkDone());

export function storageBuffer(device: GPUDevice, content: number | ArrayBufferView): GPUBuffer {
  const buffer = device.createBuffer({
    size: typeof content === "number" ? content : content.byteLength,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC,
  });
  if (typeof content !== "number") write(device, buffer, content);
  return buffer;
}

export function write(device: GPUDevice, buffer: GPUBuffer, data: ArrayBufferView, offset = 0): void {
  device.queue.writeBuffer(buffer, offset, data.buffer, data.byteOffset, data.byteLength);
}

/** Makes a function that reads `source` back. Calls must not overlap. */
export function createReader(
  device: GPUDevice,
  source: GPUBuffer,
): { read(): Promise<ArrayBuffer>; staging: GPUBuffer } {
  const staging = device.createBuffer({ size: source.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const read = async (): Promise<ArrayBuffer> => {
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(source, 0, staging, 0, source.size);
    device.queue.submit([encoder.finish()]);
    await promptly(device, staging.mapAsync(GPUMapMode.READ));
    const bytes = staging.getMappedRange().slice(0);
    staging.unmap();
    return bytes;
  };
  return { read, staging };
}
