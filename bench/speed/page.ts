// bench.html: the benchmark on the visitor's own device.
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { delay } from "es-toolkit";
import { fetchExamples, findModel } from "../../src/confignet/files";
import { loadModel } from "../../src/confignet/model";
import { recoverTheta } from "../../src/confignet/recover";
import { createPlan } from "../../src/networks/plan";
import { startWasm, startWebgpu } from "../../src/networks/tfjs/backends";
import { describeAdapter } from "../../src/networks/webgpu/device";
import { fetchWeights } from "../../src/networks/weights";
import { editorRows } from "./editor";
import { createWgsl, frameRow, refineRow } from "./networks";
import type { Row } from "./timing";

const element = <T extends Element>(selector: string): T => document.querySelector(selector) as T;
const status = element("[role=status]");

async function* networkRows(): AsyncIterable<Row> {
  const source = await findModel({ folder: new URL(".", location.href).href, cache: true });
  const { generator, realEncoder } = source.manifest.files;
  const [weights, encoderWeights] = await Promise.all(
    [generator, realEncoder].map((file) => fetchWeights(source, file)),
  );
  const [model, faces] = await Promise.all([loadModel(source), fetchExamples(source)]);
  const inputs = {
    plan: createPlan(source.manifest),
    weights,
    encoderWeights,
    faces,
    mesh: model.mesh(recoverTheta(model.encoders, faces[0])),
  };
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  element("caption").textContent = adapter
    ? `Adapter: ${describeAdapter(adapter.info)}`
    : "This browser offers no WebGPU adapter.";
  if (adapter) {
    await startWebgpu();
    yield frameRow(inputs, await createWgsl(adapter, inputs));
    yield refineRow(inputs, "all");
  }
  await startWasm();
  yield frameRow(inputs);
  yield refineRow(inputs, "biases");
}

async function run(): Promise<void> {
  const only = new URLSearchParams(location.search).get("only");
  for (const [name, part] of Object.entries({ editor: editorRows, networks: networkRows })) {
    if (only && only !== name) continue;
    for await (const row of part()) {
      const line = element<HTMLTableSectionElement>("tbody").insertRow();
      line.dataset.row = JSON.stringify(row);
      const { what, beside, mienMs, otherMs } = row;
      for (const text of [what, mienMs.toFixed(1), beside, otherMs.toFixed(1), `${(otherMs / mienMs).toFixed(2)}×`])
        line.insertCell().textContent = text;
      await delay(50);
    }
  }
}

element("button").addEventListener("click", ({ target }) => {
  (target as HTMLButtonElement).disabled = true;
  status.textContent = "Running. This takes a few minutes, and the page may freeze at times.";
  run().then(
    () => (status.textContent = "Done."),
    (error: Error) => (status.textContent = `Stopped: ${error.message}`),
  );
});
