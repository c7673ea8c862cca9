import fc from "fast-check";
import { expect, test } from "vitest";
import { createNodeEditor, exportPixels } from "../../../bench/node-editor";
import { readPixels } from "../../../bench/pixels";
import { openTestPhoto } from "../../../bench/quality/test-photo";
import makePhotos, { FIXTURES } from "../../../e2e/support/setup";
import { largestGap } from "../../../test/numbers";
import { createField, scalarField } from "../../base/field";
import { IDENTITY } from "../../base/geometry";
import { clamp, mean, mix, range } from "../../base/maths";
import { createPixels, cropPixels } from "../../image/pixels";
import { paintBackdrop } from "../../render/paint/backdrop";
import { backdropStyle, createBackdrops } from "./backdrop";
import { createMatte } from "./matte";

const plain = (level) => ({
  "backdrop.plain": 1,
  "backdrop.red": level,
  "backdrop.green": level,
  "backdrop.blue": level,
});

test("wisps within 7 cells of the rough outline keep their own colour on white and on black, whatever was behind them", () => {
  const grid = { x: 0, y: 0, step: 1, columns: 96, rows: 48 };
  const colour = fc.array(fc.integer({ min: 0, max: 255 }), { minLength: 3, maxLength: 3 });
  const distinct = fc.tuple(colour, colour).filter(([a, b]) => largestGap(a, b) > 80);
  const property = fc.property(distinct, fc.integer({ min: -3, max: 3 }), ([hair, wall], error) => {
    const truth = scalarField(grid, (x, y) =>
      Math.max(clamp(44 - x, 0, 1), Math.floor(y) % 8 || x > 48 ? 0 : 0.6),
    ).data;
    const over = (behind) =>
      Uint8ClampedArray.from({ length: 4 * truth.length }, (_, i) =>
        i % 4 === 3 ? 255 : mix(behind[i % 4], hair[i % 4], truth[i >> 2]),
      );
    const photo = { ...createPixels(grid.columns, grid.rows), data: over(wall) };
    const rgb = createField(
      grid,
      3,
      Float32Array.from(
        photo.data.filter((_, i) => i % 4 < 3),
        (level) => level / 255,
      ),
    );
    const rough = scalarField(grid, (x) => Number(x < 44 + error));
    const matte = createMatte({ rgb, person: rough, hair: rough });
    for (const level of [0, 1]) {
      const backdrop = createBackdrops()(matte, backdropStyle(plain(level), []), photo, IDENTITY);
      const picture = { ...photo, data: photo.data.slice() };
      paintBackdrop(picture, backdrop.background, backdrop, IDENTITY);
      expect(largestGap(picture.data, over(range(3).map(() => 255 * level)))).toBeLessThan(24);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

await makePhotos();
const [photo, cutout] = await Promise.all(["portrait", "cutout"].map((name) => readPixels(`${FIXTURES}/${name}.png`)));
const editor = await createNodeEditor();
const opened = await openTestPhoto(editor, photo);
const [FACE, FAR] = [
  { x: 380, y: 300, width: 120, height: 200 },
  { x: 900, y: 100, width: 300, height: 300 },
];
const within = (picture, rect) => cropPixels(picture, rect).data;
const greens = (picture, rect) => [...within(picture, rect)].filter((_, i) => i % 4 === 1);

test("a cut-out is the person, and keeps nothing of what it hides", async () => {
  const picture = await opened.edit({ "backdrop.transparency": 1 });
  const [found, truth] = [picture, cutout].map((each) =>
    [...within(each, { x: 0, y: 0, width: 880, height: 600 })].filter((_, i) => i % 4 === 3),
  );
  const total = (pick) => mean(found.map((alpha, i) => pick(alpha, truth[i])));
  expect(total(Math.min) / total(Math.max)).toBeGreaterThan(0.93);
  expect(within(picture, FAR).some(Boolean)).toBe(false);
  expect(within(picture, FACE)).toEqual(within(photo, FACE));
});

test("blur and lightness change the background alone", async () => {
  const spread = (levels) => Math.max(...new Set(levels)) - Math.min(...new Set(levels));
  const blurred = await opened.edit({ "backdrop.blur": 1 });
  expect(spread(greens(blurred, FAR))).toBeLessThan(spread(greens(photo, FAR)) / 5);
  const darker = await opened.edit({ "background.lightness": opened.face.start["background.lightness"] - 2 });
  expect(mean(greens(darker, FAR))).toBeLessThan(0.6 * mean(greens(photo, FAR)));
  for (const picture of [blurred, darker]) expect(within(picture, FACE)).toEqual(within(photo, FACE));
});

test("a head that turns and tilts takes its outline with it", async () => {
  const pose = { "pose.roll": 0.18, "pose.yaw": opened.face.start["pose.yaw"] + 0.3 };
  const wall = ({ data }) =>
    range(data.length / 4).filter((i) => largestGap(data.subarray(4 * i, 4 * i + 3), [124, 154, 174]) < 12).length;
  const [still, turned] = [await opened.edit(plain(1)), await opened.edit({ ...plain(1), ...pose })];
  expect(wall(turned)).toBeLessThan(1.5 * wall(still) + 100);
  expect(within(turned, FACE)).toEqual(within(await opened.edit(pose), FACE));
});

test("a generated face takes a backdrop too", async () => {
  await editor.openExample(0);
  await editor.setValues({ ...plain(0), "backdrop.green": 1 });
  const picture = await exportPixels(editor);
  expect([...picture.data.subarray(0, 4)]).toEqual([0, 255, 0, 255]);
  expect(mean(greens(picture, { x: 110, y: 130, width: 30, height: 30 }))).toBeLessThan(230);
});
