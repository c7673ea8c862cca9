// Beards, lines, lips, healing and the ends of the skin's sliders, on a generated face with marks drawn on it.
import sharp from "sharp";
import { expect, test } from "vitest";
import { createNodeEditor, exportPixels } from "../../../bench/node-editor";
import { readPixels } from "../../../bench/pixels";
import { openTestPhoto } from "../../../bench/quality/test-photo";
import { largestGap } from "../../../test/numbers";
import { luma } from "../../base/field";
import { apply, boundsOf, centreOf, pointOf, transformMesh } from "../../base/geometry";
import { CHIN } from "../../base/landmarks";
import { mean, range } from "../../base/maths";
import { fromRecord, toRecord } from "../../document/saved-work";
import { fragmentOf } from "../../document/sharing";
import { hiddenWarnings, withValues } from "../../document/values";
import { isEdited, selectedFace, unedited } from "../../document/work";
import { cropPixels } from "../../image/pixels";
import { BEARDS } from "../beard/looks";
import { MOST_SPOTS } from "./spots";

const FILE = "test/composites/photo.webp";
const editor = await createNodeEditor();
const photo = await readPixels(FILE);
const opened = await openTestPhoto(editor, photo);
const { start } = opened.face;
const { limits } = editor.face();
const { toPhoto } = opened.aligned;
const mesh = transformMesh(opened.aligned.mesh, toPhoto);
const [shaved, stubble, moustache, full] = BEARDS.map((look) => look.values(start));

const around = (points, margin = 3) => boundsOf([centreOf(mesh, points)], margin);
const [chin, cheek, lowerLip] = [around([199], 7), around([50], 5), around([15, 16], 1)];
const colourIn = (picture, rect) => {
  const { data } = cropPixels(picture, rect);
  return range(3).map((c) => mean(range(data.length / 4).map((i) => data[4 * i + c])));
};
const gapIn = (a, b, rect) => largestGap(cropPixels(a, rect).data, cropPixels(b, rect).data);
/** The mean difference between neighbouring pixels. */
function roughness(picture, rect) {
  const { data, width } = cropPixels(picture, rect);
  const pixels = range(data.length / 4).filter((i) => i % width);
  return mean(pixels.map((i) => Math.abs(luma(data, 4 * i) - luma(data, 4 * i - 4))));
}
const hueOf = ([red, green, blue]) => (60 * (green - blue)) / (red - Math.min(green, blue));
const saturationOf = (colour) => 1 - Math.min(...colour) / Math.max(...colour);

test("a new beard keeps off the lips, and a moustache off the chin", async () => {
  const bearded = await opened.edit(full);
  expect(luma(colourIn(bearded, chin))).toBeLessThan(0.8 * luma(colourIn(photo, chin)));
  expect(gapIn(bearded, photo, lowerLip)).toBe(0);
  const picture = await opened.edit(moustache);
  expect(gapIn(picture, photo, around([167, 37]))).toBeGreaterThan(30);
  expect(gapIn(picture, photo, chin)).toBe(0);
});

test("lipstick colours the lips, and no new tooth", async () => {
  const [red, green] = colourIn(await opened.edit({ "lipstick.amount": 1 }), lowerLip);
  expect(red).toBeGreaterThan(2.5 * green);
  const open = { "expression.jawOpen": 0.4 };
  const middle = boundsOf([centreOf(await opened.landmarks(open), [13, 14])], 3);
  const painted = await opened.edit({ ...open, "lipstick.amount": 1, "texture.lipRedness": 3 });
  expect(gapIn(painted, await opened.edit(open), middle)).toBe(0);
});

test("no end of a slider turns skin yellow or grey, or lips green", async () => {
  for (const end of [0, 1]) {
    const lit = await opened.edit({ "illumination.side": limits["illumination.side"][end] });
    for (const rect of [cheek, around([280], 5)])
      expect(saturationOf(colourIn(lit, rect))).toBeGreaterThan(0.9 * saturationOf(colourIn(photo, rect)));
  }
  const pale = await opened.edit(
    Object.fromEntries(["texture.rosiness", "texture.lipRedness"].map((id) => [id, limits[id][0]])),
  );
  for (const rect of [cheek, lowerLip]) expect(hueOf(colourIn(pale, rect))).toBeLessThan(35);
});

test("on a marked face, Shaved takes the stubble, Lines the wrinkle, and healing the spot", async () => {
  const [[x, y], spot] = [pointOf(mesh, 151), { centre: pointOf(mesh, 280), radius: 6 }];
  const dot = (centre, radius) => `<circle cx="${centre[0]}" cy="${centre[1]}" r="${radius}" fill="#643"/>`;
  const freckle = pointOf(mesh, 50);
  const marks = `<path d="M${x - 22} ${y + 8}h44" stroke="#432" stroke-width="2" opacity=".25"/>`;
  const svg = `<svg width="${photo.width}" height="${photo.height}">${marks}${dot(spot.centre, 3)}${dot(freckle, 1)}</svg>`;
  const stubbly = await opened.edit({ ...stubble, "beard_style.amount": 3.2 });
  const marked = await readPixels(
    await sharp(stubbly.data, { raw: { ...stubbly, channels: 4 } })
      .composite([{ input: Buffer.from(svg) }])
      .png()
      .toBuffer(),
  );
  const again = await openTestPhoto(editor, marked);

  const clean = await again.edit(shaved);
  expect(roughness(clean, chin)).toBeLessThan(0.5 * roughness(marked, chin));
  expect(roughness(clean, chin)).toBeGreaterThan(0.5 * roughness(photo, cheek));
  expect(largestGap(colourIn(clean, chin), colourIn(photo, chin))).toBeLessThan(
    0.5 * largestGap(colourIn(marked, chin), colourIn(photo, chin)),
  );

  const row = (down) => ({ x: Math.round(x - 10), y: Math.round(y + 7 + down), width: 20, height: 2 });
  const depth = (picture) =>
    mean([-4, 4].map((down) => luma(colourIn(picture, row(down))))) - luma(colourIn(picture, row(0)));
  const lines = (by) => again.edit({ "texture.lines": again.face.start["texture.lines"] + by });
  const softer = await lines(-1.5);
  expect(depth(softer)).toBeLessThan(0.5 * depth(marked));
  expect(depth(await lines(1.5))).toBeGreaterThan(1.3 * depth(marked));
  expect(roughness(softer, boundsOf([freckle], 3))).toBeGreaterThan(0.85 * roughness(marked, boundsOf([freckle], 3)));

  const link = fragmentOf(editor.model, editor.work());
  editor.healSpot(spot);
  const healed = await exportPixels(editor);
  const place = boundsOf([spot.centre], 2);
  expect(largestGap(colourIn(healed, place), colourIn(stubbly, place))).toBeLessThan(8);
  expect(gapIn(healed, marked, { ...photo, x: 0, y: 0, width: place.x - 8 })).toBe(0);
  expect(fragmentOf(editor.model, editor.work())).toBe(link);
  expect([editor.work(), unedited(editor.work())].map(isEdited)).toEqual([true, false]);
  const { record, files } = toRecord(editor.model, editor.work());
  expect(selectedFace(fromRecord(editor.model, structuredClone(record), files)).spots).toEqual([spot]);
  await editor.resetFace();
  expect(largestGap((await exportPixels(editor)).data, marked.data)).toBe(0);
  editor.doc.undo();
  expect(largestGap((await exportPixels(editor)).data, healed.data)).toBe(0);
});

test("a spot that cannot be healed is refused with the reason", () => {
  editor.clearSpots();
  const spot = { centre: pointOf(mesh, CHIN), radius: 3 };
  expect(() => editor.healSpot({ ...spot, radius: NaN })).toThrow("radius above 0");
  expect(() => editor.healSpot({ ...spot, centre: apply(toPhoto, [900, 0]) })).toThrow("too far");
  for (let i = 0; i < MOST_SPOTS; i++) editor.healSpot(spot);
  expect(() => editor.healSpot(spot)).toThrow(`at most ${MOST_SPOTS}`);
  expect(selectedFace(editor.work()).spots).toHaveLength(MOST_SPOTS);
});

test("where a beard hides the jaw, less of it says why it cannot show, and more does not", () => {
  const warnings = (values) =>
    hiddenWarnings(withValues(editor.model, editor.work(), values), Object.keys(values), ["jaw"]);
  expect(warnings(shaved)).toEqual([expect.stringContaining("hides the jaw")]);
  expect(warnings(full)).toEqual([]);
});

test("on a generated smile, lipstick colours the lips and not the teeth", async () => {
  await editor.openExample(0);
  const [plain, drawn] = [await exportPixels(editor), editor.model.mesh(editor.face().start)];
  await editor.setValues({ "lipstick.amount": 1 });
  const painted = await exportPixels(editor);
  expect(gapIn(painted, plain, boundsOf([centreOf(drawn, [15, 16])], 1))).toBeGreaterThan(40);
  expect(gapIn(painted, plain, boundsOf([centreOf(drawn, [13, 14])], 1))).toBe(0);
});
