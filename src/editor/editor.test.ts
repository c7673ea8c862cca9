import sharp from "sharp";
import { expect, test } from "vitest";
import { createNodeEditor, exportPixels, nodeHost, pngOf } from "../../bench/node-editor";
import { readPixels } from "../../bench/pixels";
import makePhotos, { FIXTURES, GROUP } from "../../e2e/support/setup";
import { largestGap } from "../../test/numbers";
import { factorOf, ofFactors } from "../confignet/parameters";
import { hiddenWarnings } from "../document/values";
import { changedOf, isEdited, withFace } from "../document/work";
import { parametersOf, showsInPhoto } from "../edits/catalogue";
import { HAIR_COLOURS } from "../edits/hair/looks";
import { cropPixels } from "../image/pixels";
import { createPublicApi } from "./public-api";

await makePhotos();
const pixels = await readPixels(`${FIXTURES}/group.png`);
const [group, portrait] = await Promise.all([pngOf(pixels), readPixels("test/composites/photo.webp").then(pngOf)]);
const BLOND = ofFactors(HAIR_COLOURS.find(({ name }) => name === "Blond").values(), "hair_colour");

/** The photos that the editor's analysis worker holds. */
const held = new Set();
const editor = await createNodeEditor({
  host(name) {
    const { call, close } = nodeHost(name);
    const watched = (api) => ({
      ...api,
      decode: (id, file) => (held.add(id), api.decode(id, file)),
      release: (id) => (held.delete(id), api.release(id)),
    });
    return { call: (use) => call((api) => use(name === "photo" ? watched(api) : api)), close };
  },
});
const api = createPublicApi(editor);
const gapOn = async (face) => {
  const [x, y, side] = GROUP[face];
  const rect = { x: x + (side >> 2), y, width: side >> 1, height: side };
  return largestGap(cropPixels(await exportPixels(editor), rect).data, cropPixels(pixels, rect).data);
};

test("an edit made while a face is being read lands on that face, even if another is chosen meanwhile", async () => {
  await api.openPhoto(group);
  const overtaken = editor.selectFace(1).catch(({ name }) => name);
  const editing = editor.setValues(BLOND);
  await editor.selectFace(0);
  await editing;
  expect([await overtaken, editor.work().selected, changedOf(editor.work())]).toEqual(["AbortError", 0, {}]);
  expect([await gapOn(0), (await gapOn(1)) > 40]).toEqual([0, true]);
});

test("undo covers removing a face, pointing at one and marking the work as personal", async () => {
  await api.selectFace(1);
  await editor.removeFace();
  expect([editor.work().faces.length, await gapOn(1)]).toEqual([1, 0]);
  await editor.pointAtFace([685, 310]);
  expect([editor.work().selected, changedOf(editor.work())]).toEqual([1, {}]);
  await api.undo();
  expect(editor.work().faces).toHaveLength(1);
  await api.undo();
  expect([changedOf(editor.work()), (await gapOn(1)) > 40]).toEqual([BLOND, true]);

  await api.newFace(1);
  await editor.setValues(BLOND, { personal: true });
  expect(editor.work().personal).toBe(true);
  await api.undo();
  expect(editor.work().personal).toBe(false);
});

test("a document holds several photos, each with its own undo, and only the current one is decoded", async () => {
  const first = await editor.openPhoto(group);
  await api.set(BLOND);
  const picture = await exportPixels(editor);
  const second = await editor.openPhoto(portrait, { add: true });
  await api.set({ "picture.exposure": 1 });
  expect([...held]).toEqual([second.photo.id]);
  await editor.showWork(first.id);
  expect([[...held], largestGap((await exportPixels(editor)).data, picture.data)]).toEqual([[first.photo.id], 0]);
  await api.undo();
  expect(isEdited(editor.work())).toBe(false);
  await editor.showWork(second.id);
  expect(api.get()["picture.exposure"]).toBe(1);
});

test("an export outlives the opening of another picture, and then its photo is freed", async () => {
  const exporting = api.exportImage();
  await api.newFace(2);
  expect((await readPixels(Buffer.from(await (await exporting).arrayBuffer()))).width).toBe(320);
  expect([...held]).toEqual([]);
});

test("every parameter shows on a photo, and one that cannot act just now says why", async () => {
  expect([...parametersOf(editor.model).keys()].filter((id) => !showsInPhoto(factorOf(id)))).toEqual([]);
  const work = await editor.openPhoto(portrait);
  const changes = { targets: {}, differences: { "backdrop.red": -1 } };
  const warnings = [expect.stringMatching(/^Plain colour is off/)];
  expect(await api.set({ "backdrop.red": 0.5 })).toEqual({ warnings });
  expect(await editor.applyChanges(changes)).toEqual(warnings);
  expect(editor.status.store.getState().message.text).toEqual(warnings[0]);
  // Another model may have factors that no module knows.
  const foreign = withFace(work, 0, { ...work.faces[0], changed: { "glasses.size": 1 } });
  expect(hiddenWarnings(foreign, ["glasses.size"], [])).toEqual([
    expect.stringMatching(/^Glasses .*not show on a photo/),
  ]);
});

test("a new face keeps a locked wink and tilt, and a face that was passed can be had back", async () => {
  const passed = await editor.newFace(3);
  const kept = { "expression.eyeBlinkLeft": 0.9, "pose.roll": 0.2 };
  await api.set(kept);
  const before = api.get();
  await editor.newFace(4, 1, ["expression", "pose"]);
  expect(changedOf(editor.work())).toEqual(kept);
  expect(ofFactors(api.get(), "expression", "pose")).toEqual(ofFactors(before, "expression", "pose"));
  await editor.showWork(passed.id);
  expect(api.get()).toEqual(before);
});

test("a photo's tilt is in the pose that is copied from it", async () => {
  const turned = await sharp("test/composites/photo.webp").rotate(12).png().toBuffer();
  const [upright, leaning] = [await editor.thetaOfPhoto(portrait), await editor.thetaOfPhoto(new Blob([turned]))];
  expect(leaning["pose.roll"] - upright["pose.roll"]).toBeCloseTo((12 * Math.PI) / 180, 1);
});

test("an error goes once a later action succeeds, and Try again repeats the whole action", async () => {
  const { attempt, store } = editor.status;
  await expect(api.selectFace(5)).rejects.toThrow(/no face 5/);
  expect(store.getState().message.kind).toBe("error");
  await api.set({ "pose.yaw": 0.05 });
  expect(store.getState().message).toBeUndefined();

  const steps = [];
  attempt(async () => {
    await editor.status.runTask(
      "copy",
      async () => steps.push("task") > 1 || Promise.reject(new Error("Could not download it.")),
    );
    steps.push("delivered");
  });
  await expect.poll(() => store.getState().message?.retry).toBeDefined();
  store.getState().message.retry();
  await expect.poll(() => steps).toEqual(["task", "task", "delivered"]);
});

test("two editors do not disturb each other, and one that is disposed of rejects", async () => {
  const other = createPublicApi(await createNodeEditor());
  await other.newFace(9);
  const [before, states] = [api.get(), []];
  other.subscribe((state) => states.push(state));
  await other.set({ "pose.yaw": 0.3 });
  expect(api.get()).toEqual(before);
  expect(states).toMatchObject([{ canUndo: false }, { canUndo: true, values: { "pose.yaw": 0.3 } }]);
  other.dispose();
  for (const call of [
    () => other.set({}),
    () => other.exportImage(),
    () => other.newFace(1),
    () => other.openPhoto(portrait),
  ])
    await expect(call()).rejects.toThrow(/disposed/);
  expect((await exportPixels(editor)).width).toBe(256);
});
