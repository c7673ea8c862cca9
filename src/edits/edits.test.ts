import { describe, expect, test } from "vitest";
import { createNodeEditor } from "../../bench/node-editor";
import { readPixels } from "../../bench/pixels";
import { openTestPhoto } from "../../bench/quality/test-photo";
import makePhotos, { FIXTURES } from "../../e2e/support/setup";
import { largestGap } from "../../test/numbers";
import { valueAt } from "../base/field";
import { apply, boundsOf, invert, pointOf, pointsOf, transformMesh } from "../base/geometry";
import { CHEEKS, CHIN, EYES, LEFT_EYE, NOSE_TIP, OVAL, RIGHT_EYE, outlineOf } from "../base/landmarks";
import { cropPixels } from "../image/pixels";
import { Pyramid } from "../image/pyramid";
import { createCompositor } from "./compositor";
import { both } from "./dials";
import { POSE } from "./layers";
import { createPhotoFace } from "./shared/photo-face";
import { createSkinMesh } from "./shared/skin-mesh";

await makePhotos();
const photo = await readPixels(`${FIXTURES}/group.png`);
const editor = await createNodeEditor();
const opened = await openTestPhoto(editor, photo);
const { start } = opened.face;
const mesh = transformMesh(opened.aligned.mesh, opened.aligned.toPhoto);
const moved = (changes) => Object.fromEntries(Object.entries(changes).map(([id, by]) => [id, start[id] + by]));
const gapIn = (picture, rect) => largestGap(cropPixels(picture, rect).data, cropPixels(photo, rect).data);
const around = (points, margin = 0, on = mesh) => boundsOf(pointsOf(on, points), margin);

const EDITS = {
  turn: { "pose.yaw": 0.3, "pose.pitch": -0.1 },
  roll: { "pose.roll": 0.18 },
  mouth: { "expression.jawOpen": 0.35, ...both("mouthSmile", -0.3) },
  blink: both("eyeBlink", 0.7),
  gaze: { "eye_rotation.horizontal": 2.5 },
  hair: { "hair_colour.melanin": 0.5 },
  light: { "illumination.side": 3 },
  beard: { "beard_style.amount": 3, "texture.lightness": -1 },
  lips: { "lipstick.amount": 0.8, "texture.lines": 1.5 },
  build: { "head_shape.shape1": 2 },
  style: { "hair_style.style1": 1 },
};

describe.each(Object.entries(EDITS))("%s", (_, changes) => {
  test("changes the head, but neither the other face nor what is far away", async () => {
    const picture = await opened.edit(moved(changes));
    expect(gapIn(picture, around(OVAL, 60))).toBeGreaterThan(20);
    expect(gapIn(picture, around(OVAL, -25, opened.work.photo.meshes[1]))).toBe(0);
    expect(gapIn(picture, { x: 700, y: 0, width: 200, height: photo.height })).toBe(0);
  });

  test("does not jump as it leaves the start", async () => {
    const tiny = Object.fromEntries(Object.entries(changes).map(([id, by]) => [id, by / 2000]));
    expect(largestGap((await opened.edit(moved(tiny))).data, photo.data)).toBeLessThanOrEqual(3);
  });
});

test("a turn leaves the background still, past the thin rim that the head carries", async () => {
  expect(gapIn(await opened.edit(moved(EDITS.turn)), { x: 0, y: 0, width: 480, height: 75 })).toBe(0);
});

test.each(["hair", "style"])("a %s edit leaves eyes and skin alone", async (name) => {
  const picture = await opened.edit(moved(EDITS[name]));
  for (const points of [CHEEKS, ...EYES.map(outlineOf)]) expect(gapIn(picture, around(points))).toBe(0);
});

test("a face that the photo's edge cuts turns without drawing in its mirror image", async () => {
  const pixels = cropPixels(photo, { x: 165, y: 0, width: 350, height: photo.height });
  const cut = await openTestPhoto(await createNodeEditor(), pixels);
  const face = createPhotoFace(
    editor.model,
    createSkinMesh(editor.model),
    new Pyramid(pixels),
    cut.aligned,
    cut.face.start,
    {
      frame: cut.frame,
      mesh: cut.aligned.mesh,
    },
  );
  const { pose, toPhoto } = createCompositor(face).layers({ "pose.yaw": cut.face.start["pose.yaw"] + 0.3 }, {});
  const [eyeY, mouthY] = [168, 13].map((point) => apply(toPhoto, pointOf(cut.aligned.mesh, point))[1]);
  for (const y of [eyeY, mouthY])
    expect(Math.abs(valueAt(pose, ...apply(invert(toPhoto), [0, y]), POSE.flow))).toBeLessThan(1);
});

test("an opening jaw leaves the nose where it is", async () => {
  const dropped = await opened.landmarks(moved({ "expression.jawOpen": 0.35 }));
  const drop = (point) => dropped[3 * point + 1] - mesh[3 * point + 1];
  expect(drop(CHIN)).toBeGreaterThan(8);
  expect(Math.abs(drop(NOSE_TIP))).toBeLessThan(1);
});

test("a new beard has hairs finer than the generator's pixels, and darker skin has none", async () => {
  const chin = around([17, 152, 149, 378]);
  const ripple = (picture) => {
    const { data } = cropPixels(picture, chin);
    return data.reduce((total, value, i) => total + Math.abs(2 * value - data.at(i - 4) - (data[i + 4] ?? value)), 0);
  };
  expect(ripple(await opened.edit({ "beard_style.amount": 4.3 }))).toBeGreaterThan(2 * ripple(photo));
  const darkerAndShaved = moved({ "texture.lightness": -2.5, "beard_style.amount": -0.5 });
  expect(ripple(await opened.edit(darkerAndShaved))).toBeLessThan(1.2 * ripple(photo));
});

test("one eye closes alone", async () => {
  const picture = await opened.edit({ "expression.eyeBlinkLeft": 0.9 });
  const inside = around(LEFT_EYE.iris, -4);
  const darkest = (of) =>
    Math.min(...cropPixels(of, { ...inside, height: inside.height >> 1 }).data.filter((_, i) => i % 4 === 0));
  expect(darkest(picture)).toBeGreaterThan(darkest(photo) + 40);
  expect(gapIn(picture, around(outlineOf(RIGHT_EYE), 10))).toBe(0);
});
