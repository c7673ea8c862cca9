// The editor on WebGPU, through Dawn. A software adapter is always slow, so the clock is slowed to reach the fast paths.
import { mapValues } from "es-toolkit";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createNodeEditor, exportPixels, pngOf } from "../../bench/node-editor";
import { readPixels } from "../../bench/pixels";
import makePhotos, { FIXTURES } from "../../e2e/support/setup";
import { device } from "../../test/gpu";
import { largestGap } from "../../test/numbers";
import { lazy } from "../base/memo";
import { UNWATCHED } from "../editor/reading";
import { createReader, storageBuffer } from "../networks/webgpu/device";
import { WgslGenerator } from "../networks/webgpu/generator";
import { GpuPainter } from "./paint/gpu-painter";
import { fittedView } from "./scene";

await makePhotos();

/** Stands in for a WebGPU canvas. Its bitmaps can be read back. */
class TextureCanvas {
  static devices = [];

  getContext(kind) {
    const context = {
      getConfiguration: () => this.configuration,
      configure: (configuration) => TextureCanvas.devices.push((this.configuration = configuration).device),
      getCurrentTexture: () => {
        const { device, format } = this.configuration;
        const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
        return (this.texture = device.createTexture({ size: [this.width, this.height], format, usage }));
      },
    };
    return kind === "webgpu" ? context : null;
  }

  transferToImageBitmap() {
    const {
      width,
      height,
      texture,
      configuration: { device, format },
    } = this;
    const bytesPerRow = 256 * Math.ceil(width / 64);
    const order = format.startsWith("bgra") ? [2, 1, 0, 3] : [0, 1, 2, 3];
    async function read() {
      const [buffer, encoder] = [storageBuffer(device, bytesPerRow * height), device.createCommandEncoder()];
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
      device.queue.submit([encoder.finish()]);
      const rows = new Uint8Array(await createReader(device, buffer).read());
      return Uint8Array.from(
        { length: 4 * width * height },
        (_, i) => rows[Math.floor(i / 4 / width) * bytesPerRow + ((i & ~3) % (4 * width)) + order[i % 4]],
      );
    }
    return { width, height, read, close: () => undefined };
  }
}
vi.stubGlobal("OffscreenCanvas", TextureCanvas);

function pretendFast() {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() / 1000);
}
afterEach(() => vi.restoreAllMocks());

const EVERY_KIND = {
  "pose.yaw": 0.3,
  "pose.roll": 0.18,
  "expression.jawOpen": 0.35,
  "expression.eyeBlinkLeft": 0.7,
  "eye_rotation.horizontal": 2.5,
  "hair_colour.melanin": -0.5,
  "hair_dye.blue": 1,
  "hair_dye.roots": 0.5,
  "hair_dye.highlights": 0.5,
  "hair_dye.brows": 1,
  "illumination.side": 3,
  "beard_style.amount": 3,
  "texture.lightness": -1,
  "texture.lines": -1,
  "lipstick.amount": 0.8,
  "head_shape.shape1": 2,
  "hair_style.style1": 1,
  "picture.exposure": -0.2,
  "background.warmth": 1,
  "backdrop.blur": 0.5,
  "backdrop.plain": 0.3,
  "backdrop.red": -0.5,
};

const moved =
  (differences, share = 1) =>
  ({ start }) =>
    mapValues(differences, (by, id) => start[id] + share * by);

/** Returns the pictures that the drag showed. */
async function drag(editor, differences) {
  const shown = [];
  const stop = editor.workers.pictures.subscribe(({ picture }) => shown.push(picture));
  editor.doc.beginGesture();
  for (const share of [0.5, 0.75, 1]) await editor.setValues(moved(differences, share)).then(editor.drawn);
  editor.doc.endGesture();
  await editor.drawn();
  stop();
  return shown;
}

async function openWhole(editor, name) {
  const { photo } = await editor.openPhoto(await pngOf(await readPixels(`${FIXTURES}/${name}.png`)));
  editor.session.setState({ view: fittedView(photo, photo) });
  await editor.drawn();
}

async function expectShownAsExported(editor) {
  const { data } = await exportPixels(editor);
  const premultiplied = Float32Array.from(data, (value, i) => (i % 4 === 3 ? value : (value * data[i | 3]) / 255));
  expect(largestGap(await editor.workers.pictures.getState().picture.bitmap.read(), premultiplied)).toBeLessThanOrEqual(
    2,
  );
}

const onGpu = lazy(() => createNodeEditor({ backend: "webgpu", interactive: true }));

describe.skipIf(!device)("on a fast GPU", () => {
  test("a generated face goes to the screen with no readback", async () => {
    pretendFast();
    const editor = await onGpu();
    await editor.openExample(0);
    const readbacks = vi.spyOn(WgslGenerator.prototype, "draw");
    const shown = await drag(editor, { "pose.yaw": 0.2, "pose.roll": 0.1, "picture.warmth": 0.5 });
    expect([readbacks.mock.calls.length, shown.every(({ exact }) => exact)]).toEqual([0, true]);
    await expectShownAsExported(editor);
  });

  test.each(["group", "cutout"])(
    "a drag on the %s shows only true pictures, painted as the processor paints",
    async (name) => {
      pretendFast();
      const editor = await onGpu();
      await openWhole(editor, name);
      const shown = await drag(editor, { "pose.yaw": 0.3 });
      expect(shown.map(({ exact, bitmap }) => exact && "read" in bitmap)).toEqual([true, true, true]);
      await editor.setValues(moved(EVERY_KIND)).then(editor.drawn);
      expect(editor.session.getState()).toMatchObject({ backend: "webgpu", slow: false });
      await expectShownAsExported(editor);
    },
  );

  test("a drag of the jaw shows its sketch until the pointer rests, and then the export's picture", async () => {
    pretendFast();
    const editor = await onGpu();
    await editor.reset(() => true).then(editor.drawn);
    const shown = await drag(editor, { "expression.jawOpen": 0.3 });
    expect(shown.every(({ bitmap }) => "read" in bitmap)).toBe(true);
    expect([shown[0].exact, shown.at(-1).exact]).toEqual([false, true]);
    await expectShownAsExported(editor);
  });

  test("a fault in a job is not taken for the GPU's", async () => {
    const editor = await onGpu();
    const devices = TextureCanvas.devices.length;
    vi.spyOn(GpuPainter.prototype, "paint").mockImplementationOnce(() => undefined.layers);
    await expect(editor.picture(editor.work(), UNWATCHED.signal)).rejects.toThrow(TypeError);
    await editor.picture(editor.work(), UNWATCHED.signal);
    expect(TextureCanvas.devices).toHaveLength(devices);
  });

  test("a lost device is replaced, and WebGPU is given up only when that is lost too", async () => {
    const editor = await onGpu();
    for (const [roll, backend] of [
      [0.05, "webgpu"],
      [0.1, "wasm"],
    ]) {
      TextureCanvas.devices.at(-1).destroy();
      await editor.setValues({ "pose.roll": roll }).then(editor.drawn);
      expect(editor.session.getState().backend).toBe(backend);
    }
  });
});

test("with a fast generator and no WebGPU, as on WebGL, a drag still shows previews", async () => {
  pretendFast();
  const editor = await createNodeEditor({ interactive: true });
  await openWhole(editor, "portrait");
  expect(editor.session.getState().slow).toBe(false);
  const shown = await drag(editor, { "pose.yaw": 0.3 });
  expect([shown[0].exact, shown.at(-1).exact]).toEqual([false, true]);
});
