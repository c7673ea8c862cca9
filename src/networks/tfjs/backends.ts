// Each backend's code loads only when it is chosen.
import * as tf from "@tensorflow/tfjs-core";
import plainWasm from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url";
import simdWasm from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import { SOFTWARE_GPU } from "../webgpu/device";

/** Rejects when the backend stops working. Racing it ends a read that would otherwise hang or return zeros. */
export interface Failure {
  failed: Promise<never>;
}

async function select(name: string, watch?: (fail: (reason: string) => void) => void): Promise<Failure> {
  if (!(await tf.setBackend(name))) throw new Error(`TensorFlow.js could not start its ${name} backend.`);
  const failed = new Promise<never>((_, reject) => watch?.((reason) => reject(new Error(reason))));
  failed.catch(() => undefined);
  return { failed };
}

export async function startWasm(): Promise<Failure> {
  const { setWasmPaths } = await import("@tensorflow/tfjs-backend-wasm");
  // Threads need response headers that a plain file server does not send.
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  setWasmPaths({
    "tfjs-backend-wasm.wasm": plainWasm,
    "tfjs-backend-wasm-simd.wasm": simdWasm,
    "tfjs-backend-wasm-threaded-simd.wasm": simdWasm,
  });
  return select("wasm");
}

/** Undefined where there is no WebGL, or only in software and `evenSoftware` is not set. */
export function requestWebgl(evenSoftware: boolean): WebGL2RenderingContext | undefined {
  const options = { alpha: false, antialias: false, depth: false, failIfMajorPerformanceCaveat: !evenSoftware };
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2", options) ?? undefined;
  const renderer = String(
    gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  );
  return evenSoftware || !SOFTWARE_GPU.test(renderer) ? gl : undefined;
}

export async function startWebgl(gl: WebGL2RenderingContext): Promise<Failure> {
  const { setWebGLContext } = await import("@tensorflow/tfjs-backend-webgl");
  setWebGLContext(2, gl);
  return select("webgl", (fail) =>
    gl.canvas.addEventListener("webglcontextlost", () => fail("The WebGL context was lost.")),
  );
}

export async function startWebgpu(): Promise<Failure> {
  const { WebGPUBackend } = await import("@tensorflow/tfjs-backend-webgpu");
  return select("webgpu", (fail) => {
    const backend = tf.backend();
    if (!(backend instanceof WebGPUBackend)) return;
    backend.device.addEventListener("uncapturederror", ({ error }) => fail(error.message));
    void backend.device.lost.then(({ message }) => fail(message));
  });
}
