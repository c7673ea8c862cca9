import sharp from "sharp";
import { findBrowser } from "../cli/browser";
import { OTHER_MODEL, writeOtherModel } from "../test/other-model";
import { difference, drive, expect, fixture, pixelsOf, storedKeys, test } from "./support/editor";
import { beforeWorker, workerNamed } from "./support/workers";

// Chromium's software GPU is very slow, so all but one of these tests use a small model.
const SOFTWARE_GPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];
test.use({ launchOptions: { executablePath: findBrowser(), args: SOFTWARE_GPU } });

const FOLDER = ".cache/other-model";
const small = (backend) => `./?model=${OTHER_MODEL}&backend=${backend}`;
const REMEMBER_DEVICE = `{
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (...args) { return (self.device = await request.apply(this, args)); };
}`;

// Firefox unconfigures a canvas whose bitmap is taken, and reports finished work only on the next submission or
// after 100 ms. This has no such timer.
const LIKE_FIREFOX = `{
  const { transferToImageBitmap } = OffscreenCanvas.prototype;
  OffscreenCanvas.prototype.transferToImageBitmap = function () {
    const bitmap = transferToImageBitmap.call(this);
    this.getContext("webgpu").unconfigure();
    return bitmap;
  };
  const { submit } = GPUQueue.prototype;
  const due = [];
  GPUQueue.prototype.submit = function (commands) { for (const report of due.splice(0)) report(); submit.call(this, commands); };
  for (const [{ prototype }, name] of [[GPUQueue, "onSubmittedWorkDone"], [GPUBuffer, "mapAsync"]]) {
    const wait = prototype[name];
    prototype[name] = function (...args) { return wait.apply(this, args).then(() => new Promise((report) => due.push(report))); };
  }
}`;

test.beforeAll(() => writeOtherModel(FOLDER));
test.beforeEach(({ context }) =>
  context.route(`**/models/${OTHER_MODEL}/*`, (route) =>
    route
      .fulfill({ path: `${FOLDER}/${route.request().url().split("/").pop()}` })
      .catch(() => route.fulfill({ status: 404 })),
  ),
);

test("the page really draws through WebGPU", async ({ blank: editor }) => {
  test.slow();
  await editor.visit("./?backend=webgpu");
  expect(await editor.call("backend")).toBe("webgpu");
  const { data, width } = await editor.shownPixels();
  const shown = await sharp(data, { raw: { width, height: width, channels: 4 } })
    .resize(256)
    .png()
    .toBuffer();
  expect(difference(await pixelsOf(shown), await pixelsOf("public/models/previews/0.webp")).mean).toBeLessThan(3);
});

test("a 512 px model, chosen by its id, edits a photo on WebGPU, and goes on when the device is lost", async ({
  blank: editor,
  page,
  context,
}) => {
  test.slow();
  await beforeWorker(context, "render", REMEMBER_DEVICE + LIKE_FIREFOX);
  await editor.visit(small("webgpu"));
  await editor.set({ "pose.roll": 0.1, "picture.exposure": 0.3 });
  const [generated, link] = [await editor.exportPixels(), await editor.call("link")];
  expect(generated.width).toBe(512);
  expect(difference(await editor.shownPixels(), generated).max).toBeLessThanOrEqual(2);

  await editor.openPhoto(fixture("group.png"));
  await editor.set({ "pose.roll": 0.15, "illumination.side": 3, "expression.jawOpen": 0.5 });
  const edited = await editor.exportPixels();
  expect(difference(edited, await pixelsOf(fixture("group.png"))).mean).toBeGreaterThan(1);
  expect(difference(await editor.shownPixels(), edited).max).toBeLessThanOrEqual(2);
  expect(await editor.call("backend")).toBe("webgpu");

  for (const [roll, message] of [
    [0.05, "was restarted"],
    [0.1, "Graphics failed"],
  ]) {
    await (await workerNamed(page, "drawing")).evaluate(() => self.device.destroy());
    await editor.set({ "pose.roll": roll });
    await expect(page.getByText(message)).toBeVisible();
  }
  await editor.set({ "pose.roll": 0.15 });
  expect(await editor.call("backend")).toBe("wasm");
  expect(difference(await editor.shownPixels(), edited).max).toBe(0);

  const receiver = drive(await context.newPage());
  await receiver.visit(link);
  expect(difference(await receiver.exportPixels(), generated).max).toBeLessThanOrEqual(2);
});

test("WebGL draws what wasm draws, and falls back once its context is lost twice", async ({
  blank: editor,
  page,
  context,
}) => {
  await beforeWorker(
    context,
    "generator",
    `{
    const get = OffscreenCanvas.prototype.getContext;
    OffscreenCanvas.prototype.getContext = function (...args) { const context = get.apply(this, args); self.gl ??= context; return context; };
  }`,
  );
  await editor.visit(small("webgl"));
  await editor.set({ "pose.yaw": 0.2 });
  expect(await editor.call("backend")).toBe("webgl");
  const picture = await editor.exportPixels();
  for (const backend of ["webgl", "wasm"]) {
    await (
      await workerNamed(page, "generator")
    ).evaluate(() => self.gl.getExtension("WEBGL_lose_context").loseContext());
    for (const yaw of [0.1, 0.3, 0.2]) await editor.set({ "pose.yaw": yaw });
    expect(await editor.call("backend")).toBe(backend);
  }
  expect(difference(await editor.exportPixels(), picture).max).toBeLessThanOrEqual(2);
});

const BROKEN = {
  "no adapter": ["GPU.prototype.requestAdapter = async () => null", /does not offer webgpu/],
  "too little memory": [
    "{ const create = GPUDevice.prototype.createBuffer; GPUDevice.prototype.createBuffer = function (options) { return create.call(this, { ...options, size: options.size > 1e6 ? 2 ** 40 : options.size }); }; }",
    /Graphics failed/,
  ],
  "a driver that draws wrongly": [
    "GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {}",
    /drew a test picture wrongly/,
  ],
};

for (const [fault, [code, message]] of Object.entries(BROKEN)) {
  test(`with ${fault}, it falls back and says so`, async ({ blank: editor, page, context }) => {
    await beforeWorker(context, "render", code);
    await editor.visit("./?backend=webgpu");
    await expect(page.getByText(message)).toBeVisible();
    expect(await editor.call("backend")).toBe("wasm");
    expect(difference(await editor.exportPixels(), await pixelsOf("public/models/previews/0.webp")).mean).toBeLessThan(
      3,
    );
  });
}

test("a canvas that shows nothing fails the self-test, and a preview that does not arrive does not", async ({
  blank: editor,
  page,
  context,
}) => {
  await editor.visit(small("wasm"));
  const preview = await editor.exportFile();
  await beforeWorker(context, "render", "GPURenderPassEncoder.prototype.draw = () => {}");
  await context.route("**/previews/0.webp", (route) => route.abort());
  await editor.visit(small("webgpu"));
  expect(await editor.call("backend")).toBe("webgpu");

  await context.route("**/previews/0.webp", (route) => route.fulfill({ body: preview }));
  await editor.reload();
  await expect(page.getByText(/drew a test picture wrongly/)).toBeVisible();
});

test("a software GPU is passed over", async ({ editor }) => {
  expect(await editor.call("backend")).toBe("wasm");
});

test("a real GPU is timed once while the user is idle, and then draws the same", async ({
  blank: editor,
  page,
  context,
}) => {
  test.slow();
  await beforeWorker(
    context,
    "render",
    `Object.defineProperty(GPUAdapter.prototype, "info", { value: { vendor: "pretend" } })`,
  );
  await editor.visit(`./?model=${OTHER_MODEL}`);
  await editor.tab("All sliders");
  expect(await editor.call("backend")).toBe("webgpu");
  await editor.set({ "pose.yaw": 0.2 });
  const picture = await editor.exportPixels();
  await expect
    .poll(() => storedKeys(page, "keyval-store", "keyval"), { timeout: 300_000 })
    .toEqual([expect.stringContaining("pretend")]);
  await editor.reload();
  expect(await editor.call("backend")).toBe("webgpu");
  expect(difference(await editor.exportPixels(), picture).max).toBeLessThanOrEqual(1);
});

// All its steps would take this software GPU many minutes; kernels.test.ts checks their gradients.
test("on a fast GPU refining starts by itself", async ({ blank: editor, page, context }) => {
  await beforeWorker(
    context,
    "render",
    "{ const now = performance.now.bind(performance); performance.now = () => now() / 1000; }",
  );
  await editor.visit(small("webgpu"));
  await editor.cancelAtOnce("Refining");
  await editor.openPhoto(fixture("group.png"));
  await page.waitForFunction(() => window.cancelled === "Refining");
  await expect(editor.button("Refine")).toBeEnabled();
});
