// Every edit is true to its scene. Each trait is put on a drawn face.
import sharp from "sharp";
import { expect, test } from "vitest";
import { createNodeEditor } from "../../bench/node-editor";
import { readPixels } from "../../bench/pixels";
import { openTestPhoto } from "../../bench/quality/test-photo";
import { luma } from "../base/field";
import { range } from "../base/maths";
import { both } from "./dials";

const FILE = "test/composites/photo.webp";
const editor = await createNodeEditor();
const photo = await readPixels(FILE);
const { toPhoto } = (await openTestPhoto(editor, photo)).aligned;

const SMILE = { ...both("mouthSmile", 1), ...both("mouthUpperUp", 0.6), "expression.jawOpen": 0.3 };
const FEATURES = { "beard_style.amount": 4, "texture.lightness": -2, "eye_colour.blueness": 3, "lipstick.amount": 1 };

test.each([
  ["grey", [1, 1, 1], 1],
  ["sepia", [1.1, 0.96, 0.78], 9],
])("a %s photo keeps its hue, and says that it takes no colour", async (_, tint, tolerance) => {
  const toned = (data, at, c) => Math.min(255, tint[c] * luma(data, at));
  const data = photo.data.map((level, i) => (i % 4 === 3 ? level : 0.85 * toned(photo.data, i & ~3, i % 4)));
  const opened = await openTestPhoto(editor, { ...photo, data });
  const edited = (await opened.edit({ ...SMILE, ...FEATURES, "illumination.side": 3 })).data;
  const stray = range(edited.length / 4).filter((i) =>
    range(3).some((c) => Math.abs(edited[4 * i + c] - toned(edited, 4 * i, c) / luma(tint)) > tolerance),
  );
  expect(edited).not.toEqual(data);
  expect(stray).toHaveLength(0);
  expect(await editor.setValues({ "eye_colour.blueness": 3 })).toEqual([expect.stringContaining("monochrome")]);
});

/** Shapes are in the aligned frame. */
function drawn(shapes, fill) {
  const { a, b, tx, ty } = toPhoto;
  const group = `<g transform="matrix(${a} ${b} ${-b} ${a} ${tx} ${ty})" fill="${fill}">${shapes}</g>`;
  return Buffer.from(`<svg width="${photo.width}" height="${photo.height}">${group}</svg>`);
}

test.each([
  [
    "a mask",
    `<path d="M64 146 128 132 192 146 180 208 128 240 76 208Z"/>`,
    "#7cc4d6",
    { ...SMILE, ...FEATURES },
    "mouth is",
  ],
  [
    "sunglasses",
    `<ellipse cx="95" cy="123" rx="27" ry="19"/><ellipse cx="161" cy="123" rx="27" ry="19"/><path d="M56 110H200V115H56Z"/>`,
    "#201c1a",
    { ...both("eyeBlink", 0.9), ...FEATURES },
    "eyes are",
  ],
])("%s stays whole, and the control says why", async (_, shapes, fill, values, reason) => {
  const covered = await readPixels(
    await sharp(FILE)
      .composite([{ input: drawn(shapes, fill) }])
      .png()
      .toBuffer(),
  );
  // The parser's outline may be a pixel or two out.
  const inner = await readPixels(await sharp(drawn(shapes, "#fff")).flatten().blur(2).png().toBuffer());
  const { data } = await (await openTestPhoto(editor, covered)).edit(values);
  const gaps = data.filter((level, i) => inner.data[i & ~3] > 250 && Math.abs(level - covered.data[i]) > 8);
  expect(gaps).toHaveLength(0);
  expect(await editor.setValues(values)).toEqual([expect.stringContaining(`${reason} covered`)]);
});

test("a bare face is told of no obstacle", async () => {
  await openTestPhoto(editor, photo);
  expect(await editor.setValues({ ...SMILE, ...FEATURES, ...both("eyeBlink", 0.9) })).toEqual([]);
});
