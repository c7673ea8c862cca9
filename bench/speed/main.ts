// `npm run bench -- [--json] [--only frame,onnx,wasm,refine,editor]`
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs";
import { chromium } from "playwright-core";
import { findBrowser } from "../../cli/browser";
import { serve } from "../../cli/serve";
import { createPlan } from "../../src/networks/plan";
import { describeAdapter, isSoftware } from "../../src/networks/webgpu/device";
import { recoverTheta } from "../../src/confignet/recover";
import { goldenError, readGolden } from "../golden";
import { manifest, readModel, readWeights, requestAdapter } from "../node";
import { kernelCosts } from "./kernel-costs";
import { type Inputs, createWgsl, faceFor, frameRow, refineRow } from "./networks";
import { type Row, medianTimes } from "./timing";

const { values: options } = parseArgs({ options: { json: { type: "boolean" }, only: { type: "string" } } });
const wanted = (part: string): boolean => options.only?.split(",").includes(part) ?? true;

const [model, faces] = [readModel(), readGolden()];
const inputs: Inputs = {
  plan: createPlan(manifest),
  weights: readWeights("generator"),
  encoderWeights: readWeights("realEncoder"),
  faces,
  mesh: model.mesh(recoverTheta(model.encoders, faces[0])),
};
const rows: Row[] = [];
const summary: Record<string, unknown> = { rows };

/** A part that cannot run here says why, and the rest go on. */
async function measure(part: string, run: () => Promise<Row | Row[]>): Promise<void> {
  if (!wanted(part)) return;
  try {
    for (const row of [await run()].flat()) {
      rows.push(row);
      console.log(
        `${row.what}: ${row.mienMs.toFixed(1)} ms; ${row.beside}: ${row.otherMs.toFixed(1)} ms; ${(row.otherMs / row.mienMs).toFixed(2)}× faster`,
      );
    }
  } catch (error) {
    console.log(`Not measured (${part}): ${String(error)}`);
  }
}

async function editorRows(): Promise<Row[]> {
  if (!existsSync("dist/bench.html")) throw new Error("run `npm run build` first");
  const { url, server } = await serve("dist", 0);
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const page = await browser.newPage({ viewport: { width: 1000, height: 750 } });
    await page.goto(`${url}bench.html?only=editor&backend=wasm`);
    await page.getByRole("button").click();
    const outcome = await page.getByText(/^(Done|Stopped)/).textContent({ timeout: 0 });
    if (outcome !== "Done.") throw new Error(outcome ?? "");
    return await page
      .locator("[data-row]")
      .evaluateAll((lines) => lines.map((line) => JSON.parse(line.dataset.row ?? "") as Row));
  } finally {
    await browser.close();
    server.close();
  }
}

await measure("editor", editorRows);
await tf.setBackend("wasm");
await measure("wasm", () => frameRow(inputs));
await measure("refine", () => refineRow(inputs, "biases"));

const adapter = await requestAdapter();
summary.adapter = adapter ? describeAdapter(adapter.info) : "none";
console.log(`Adapter: ${String(summary.adapter)}`);
if (adapter && ["frame", "onnx", "refine"].some(wanted)) {
  await import("@tensorflow/tfjs-backend-webgpu");
  await tf.setBackend("webgpu");
  const wgsl = await createWgsl(adapter, inputs);
  summary.goldenMaxError = await goldenError((latent) => wgsl.draw(latent));
  await measure("frame", async () => {
    const row = await frameRow(inputs, wgsl);
    summary.frameMs = { mien: row.mienMs, tfjs: row.otherMs };
    return row;
  });
  await measure("onnx", async () => {
    const draw = await (await import("./onnx")).createOnnxGenerator(inputs.plan, inputs.weights);
    if (!((await goldenError(draw)) <= 2))
      throw new Error("ONNX Runtime does not draw the golden pictures on this adapter");
    const [mienMs, otherMs] = await medianTimes(
      (round) => wgsl.draw(faceFor(inputs, round)),
      (round) => draw(faceFor(inputs, round)),
    );
    return { what: "Full frame, WGSL", beside: "ONNX Runtime WebGPU", mienMs, otherMs };
  });
  await measure("refine", () => refineRow(inputs, "all"));
  if (isSoftware(adapter)) {
    console.log("This adapter is software: it counts arithmetic, not memory traffic. Each kernel's own:");
    console.table(kernelCosts(inputs.plan));
  }
}
if (options.json) console.log(JSON.stringify(summary));
