// The TensorFlow.js generator blocks for a whole frame, so it has a thread of its own and previews go on meanwhile.
import { expose } from "comlink";
import { requestWebgl, startWasm, startWebgl } from "../../networks/tfjs/backends";
import { createGeneratorService } from "../../render/backend/generator-service";

expose(
  createGeneratorService(async (backend, evenSoftware) => {
    if (backend === "wasm") return startWasm();
    const gl = requestWebgl(evenSoftware);
    return gl && startWebgl(gl);
  }),
);
