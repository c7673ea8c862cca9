/** One dispatch, with everything bound ahead of time. */
export interface Kernel {
  pipeline: GPUComputePipeline;
  bindings: GPUBindGroup;
  groups: [number, number?, number?];
}

const pipelines = new WeakMap<GPUDevice, Map<string, Promise<GPUComputePipeline>>>();

export function compile(device: GPUDevice, code: string): Promise<GPUComputePipeline> {
  const cache = pipelines.get(device) ?? new Map<string, Promise<GPUComputePipeline>>();
  const pipeline =
    cache.get(code) ??
    device.createComputePipelineAsync({ layout: "auto", compute: { module: device.createShaderModule({ code }) } });
  pipelines.set(device, cache.set(code, pipeline));
  return pipeline;
}

/** Binds `buffers` in order. */
export function bind(
  device: GPUDevice,
  pipeline: GPUComputePipeline | GPURenderPipeline,
  buffers: GPUBuffer[],
): GPUBindGroup {
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
}

export async function createKernel(
  device: GPUDevice,
  code: string,
  buffers: GPUBuffer[],
  groups: Kernel["groups"],
): Promise<Kernel> {
  const pipeline = await compile(device, code);
  return { pipeline, bindings: bind(device, pipeline, buffers), groups };
}

/** Runs kernels in order, in one pass of one command buffer. */
export function submit(device: GPUDevice, kernels: Kernel[]): void {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (const { pipeline, bindings, groups } of kernels) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.dispatchWorkgroups(...groups);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
}

/** Puts types and constants in front of a shader, so that the compiler sees every size. */
export function specialise(
  code: string,
  types: Record<string, string>,
  constants: Record<string, number | boolean>,
): string {
  return [
    Object.values(types).includes("f16") ? "enable f16;" : "",
    ...Object.entries(types).map(([name, type]) => `alias ${name} = ${type};`),
    ...Object.entries(constants).map(([name, value]) => `const ${name} = ${value};`),
    code,
  ].join("\n");
}
