import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readWeights } from "../../../bench/node";
import { createNodeEditor, exportPixels } from "../../../bench/node-editor";
import { readPixels } from "../../../bench/pixels";
import { openTestPhoto } from "../../../bench/quality/test-photo";
import { largestGap } from "../../../test/numbers";
import { luma } from "../../base/field";
import { boundsOf, centreOf, pointsOf, transformMesh } from "../../base/geometry";
import { CHEEKS, LEFT_EYE } from "../../base/landmarks";
import { mean, range } from "../../base/maths";
import { packRefinement } from "../../confignet/refinement";
import { fromRecord, toRecord } from "../../document/saved-work";
import { fragmentOf } from "../../document/sharing";
import { withValues } from "../../document/values";
import { selectedFace, withFace } from "../../document/work";
import { cropPixels } from "../../image/pixels";
import { valuesForColour } from "./colour";
import { HAIR_COLOURS } from "./looks";

const look = (name) => HAIR_COLOURS.find((each) => each.name === name).values();
const [BLOND, BLACK, COBALT] = ["Blond", "Black", "Cobalt"].map(look);
const editor = await createNodeEditor();

// A drawn face, and the hair that the generator says it drew.
const [photo, masks] = await Promise.all(["face0", "masks0"].map((name) => readPixels(`test/golden/${name}.png`)));
const where = (holds) =>
  range(photo.width * photo.height)
    .map((pixel) => 4 * pixel)
    .filter(holds);
const hair = where((at) => masks.data[at] > 245);
const colourOf = ({ data }, places = hair) => range(3).map((c) => mean(places.map((at) => data[at + c])));
const lightnessOf = (picture, places) => luma(colourOf(picture, places));
const spreadOf = (picture) => {
  const middle = lightnessOf(picture);
  return Math.sqrt(mean(hair.map((at) => (luma(picture.data, at) - middle) ** 2)));
};
const gapIn = (a, b, rect) => largestGap(cropPixels(a, rect).data, cropPixels(b, rect).data);
const graded = (grade) => ({
  ...photo,
  data: photo.data.map((value, at) => (at % 4 === 3 ? value : grade(value, luma(photo.data, at & ~3), at % 4))),
});
const brightest = ({ data }) => data.reduce((most, value, at) => (at % 4 === 3 ? most : Math.max(most, value)), 0);
const dyed = async (pixels, values) => (await openTestPhoto(editor, pixels)).edit(values);

const opened = await openTestPhoto(editor, photo);
const mesh = transformMesh(opened.aligned.mesh, opened.aligned.toPhoto);
const around = (points) => boundsOf(pointsOf(mesh, points));
const [brow, cheeks] = [around(LEFT_EYE.brow), around(CHEEKS)];

test("Blond is fair and not orange, Black is dark, and neither is flat", async () => {
  const [blond, black] = [await opened.edit(BLOND), await opened.edit(BLACK)];
  const [red, green, blue] = colourOf(blond);
  expect(green).toBeGreaterThan(110);
  expect(red / green).toBeLessThan(1.3);
  expect(green / blue).toBeGreaterThan(1.15);
  expect(lightnessOf(black)).toBeLessThan(40);
  expect(spreadOf(blond)).toBeGreaterThan(20);
  expect(spreadOf(black)).toBeGreaterThan(10);
});

test("a shade does not shift after Refine", async () => {
  const [name, { shape, data }] = Object.entries(readWeights("generator")).findLast(([key]) => key.includes("bias"));
  const refinement = packRefinement(opened.face.origin.z, {
    [name]: { shape, data: data.map((value) => value + 0.3) },
  });
  const plain = withValues(editor.model, opened.work, BLOND);
  const refined = withFace(plain, 0, { ...selectedFace(plain), refinement });
  const gap = async (generatorView) =>
    largestGap(
      (await exportPixels(editor, plain, generatorView)).data,
      (await exportPixels(editor, refined, generatorView)).data,
    );
  expect(await gap(true)).toBeGreaterThan(10);
  expect(await gap(false)).toBe(0);
});

describe.each([
  ["in a photo", opened.edit],
  ["on a generated face", opened.draw],
])("%s", (_, edit) => {
  test("the hair takes a picked colour, and the face keeps its own", async () => {
    const picked = [40, 110, 70];
    const values = valuesForColour(picked.map((byte) => byte / 255));
    const picture = await edit(values);
    expect(largestGap(colourOf(picture), picked)).toBeLessThan(20);
    const untinted = await edit({ ...values, "hair_dye.red": 0, "hair_dye.green": 0, "hair_dye.blue": 0 });
    expect(gapIn(picture, untinted, cheeks)).toBe(0);
  });

  test("strength runs from no dye to all of it", async () => {
    const at = (strength) => edit({ ...COBALT, "hair_dye.strength": strength });
    expect(largestGap((await at(0)).data, (await edit({})).data)).toBeLessThanOrEqual(1);
    const blueness = (picture) => colourOf(picture)[2] - colourOf(picture)[0];
    const [none, half, full] = [await at(0), await at(0.5), await at(1)].map(blueness);
    expect(Math.min(half - none, full - half)).toBeGreaterThan(20);
  });

  test("roots darken the crown and not the ends, and highlights lighten some locks", async () => {
    const [blond, rooted] = [await edit(BLOND), await edit({ ...BLOND, "hair_dye.roots": 1 })];
    const rowOf = (at) => at / 4 / photo.width;
    const darkening = (places) => lightnessOf(blond, places) - lightnessOf(rooted, places);
    expect(darkening(hair.filter((at) => rowOf(at) < brow.y - 30))).toBeGreaterThan(15);
    expect(darkening(hair.filter((at) => rowOf(at) > brow.y + 15))).toBeLessThan(3);

    const [plain, streaked] = [await edit({}), await edit({ "hair_dye.highlights": 1 })];
    const lightened = hair.filter((at) => streaked.data[at] > plain.data[at] + 20).length / hair.length;
    expect(lightened).toBeGreaterThan(0.08);
    expect(lightened).toBeLessThan(0.6);
  });

  test("brows follow only when asked", async () => {
    const [x, y] = centreOf(mesh, LEFT_EYE.brow).map(Math.round);
    const middle = { x: x - 6, y: y - 4, width: 10, height: 8 };
    const [plain, followed] = [await edit(COBALT), await edit({ ...COBALT, "hair_dye.brows": 1 })];
    const blueness = (picture) =>
      mean(range(80).map((i) => cropPixels(picture, middle).data[4 * i + 2] - cropPixels(picture, middle).data[4 * i]));
    expect(blueness(plain)).toBeLessThan(0);
    expect(blueness(followed) - blueness(plain)).toBeGreaterThan(12);
    expect(gapIn(followed, plain, cheeks)).toBe(0);
  });
});

describe("the brush", () => {
  const [x, y] = [(hair[hair.length >> 1] / 4) % photo.width, Math.floor(hair[hair.length >> 1] / 4 / photo.width)];
  const spot = (left, top) => ({ x: left - 1, y: top - 1, width: 2, height: 2 });
  const [onHair, onCheek] = [spot(x, y), spot(...centreOf(mesh, [50]).map(Math.round))];
  const dab = (erase, { x, y }) => editor.brushHair({ erase, radius: 9, points: [[x + 1, y + 1]] });
  const changes = async (work) => {
    const picture = await exportPixels(editor, work);
    return [onHair, onCheek].map((rect) => gapIn(picture, photo, rect) > 0);
  };

  test("adds and erases, in steps that undo takes back, and is saved but never linked", async () => {
    await editor.setValues(COBALT);
    const links = () => [false, true].map((withFace) => fragmentOf(editor.model, editor.work(), withFace));
    const before = links();
    expect(await changes()).toEqual([true, false]);
    dab(true, onHair);
    dab(false, onCheek);
    expect(await changes()).toEqual([false, true]);
    expect(links()).toEqual(before);

    const { record, files } = toRecord(editor.model, editor.work());
    const reopened = fromRecord(editor.model, JSON.parse(JSON.stringify(record)), files);
    expect(selectedFace(reopened).hairStrokes).toEqual(selectedFace(editor.work()).hairStrokes);

    editor.doc.undo();
    expect(await changes()).toEqual([false, false]);
    editor.clearHairStrokes();
    expect(await changes()).toEqual([true, false]);
  });
});

// These open other photos in the editor, so they come last.
describe("the scene", () => {
  test("grey stays grey", async () => {
    const grey = graded((_, lightness) => lightness);
    const { data } = await dyed(grey, {
      ...BLOND,
      "hair_dye.highlights": 1,
      "hair_dye.roots": 0.3,
      "hair_dye.brows": 1,
    });
    expect(lightnessOf({ data })).toBeGreaterThan(lightnessOf(grey) + 30);
    expect(where((at) => Math.abs(data[at] - data[at + 1]) + Math.abs(data[at + 2] - data[at + 1]) > 1)).toEqual([]);
  });

  test("sepia stays sepia", async () => {
    const tone = [1, 0.85, 0.65];
    const colour = colourOf(
      await dyed(
        graded((_, lightness, c) => lightness * tone[c]),
        look("Lavender"),
      ),
    );
    expect(
      largestGap(
        colour.map((value) => value / colour[0]),
        tone,
      ),
    ).toBeLessThan(0.03);
  });

  test("dim stays dim", async () => {
    const dim = graded((value) => 0.4 * value);
    const picture = await dyed(dim, BLOND);
    expect(lightnessOf(picture)).toBeGreaterThan(lightnessOf(dim) + 12);
    expect(brightest(picture)).toBeLessThanOrEqual(brightest(dim));
  });

  const SCARF = "../shared/hard/scarf.jpg";
  test.skipIf(!existsSync(SCARF))("a scarf keeps its colour", async () => {
    const pixels = await readPixels(SCARF);
    expect(largestGap((await dyed(pixels, BLOND)).data, pixels.data)).toBeLessThanOrEqual(2);
  });
});
