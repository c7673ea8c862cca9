import { expect, test } from "vitest";
import { createNodeEditor } from "../../../bench/node-editor";
import { readPixels } from "../../../bench/pixels";
import { teethDetail } from "../../../bench/quality/pairs";
import { openTestPhoto } from "../../../bench/quality/test-photo";
import { largestGap } from "../../../test/numbers";
import { gridOver, luma } from "../../base/field";
import { centreOf, compose, invert, transformMesh } from "../../base/geometry";
import { EYES, outlineOf } from "../../base/landmarks";
import { mean, range, sum } from "../../base/maths";
import { gazeAtCamera } from "../../document/gaze";
import { withValues } from "../../document/values";
import { Pyramid } from "../../image/pyramid";
import { both } from "../dials";
import { closeUp } from "../shared/close-up";
import { calibrated } from "./calibration";
import { redness } from "./colours";
import { GAZE_TRAVEL } from "./eyes/gaze";
import { EXPRESSIONS } from "./looks";

const editor = await createNodeEditor();
const photo = await readPixels("test/composites/portrait.webp");
const opened = await openTestPhoto(editor, photo);
const { start } = opened.face;
const mesh = calibrated(opened.aligned.mesh);
const look = (name, of) => of.edit(EXPRESSIONS.find((each) => each.name === name).values(of.face.start));

/** A picture's colours around a place of the unedited face's frame. */
const around = (picture, [x, y], width, height) =>
  closeUp(
    new Pyramid(picture),
    opened.aligned.toPhoto,
    gridOver({ x: x - width / 2, y: y - height / 2, width, height }, 1 / 3),
  );
const cells = (field, read) => range(field.data.length / 3).map((cell) => read(field.data, 3 * cell));
const [mouthX, mouthY] = centreOf(mesh, [13, 14]);
const teethIn = (picture) =>
  sum(
    cells(around(picture, [mouthX, mouthY], 30, 14), (data, at) =>
      Number(redness(data, at) < 0.13 && luma(data, at) > 0.45),
    ),
  );
/** Where the darkest cells across the middle of each eye are. */
const irisesIn = (picture) =>
  EYES.map((eye) => {
    const row = around(picture, [centreOf(mesh, outlineOf(eye))[0], centreOf(mesh, eye.iris)[1] + 1.5], 20, 1.5);
    const weights = cells(row, (data, at) => Math.exp(-25 * luma(data, at)));
    return sum(weights.map((weight, cell) => (weight * (cell % row.columns)) / 3)) / sum(weights);
  });

const BEAMING = EXPRESSIONS[2].values(start);
const beaming = await opened.edit(BEAMING);

test("a smile uncovers teeth with about the fine detail of real ones", () => {
  expect(teethIn(photo)).toBe(0);
  // A third of a millimetre to a cell: over a square centimetre.
  expect(teethIn(beaming)).toBeGreaterThan(900);
  expect(teethDetail(opened, beaming)).toBeGreaterThan(0.006);
  expect(teethDetail(opened, beaming)).toBeLessThan(0.016);
});

test("teeth stay where they are while the lips move", async () => {
  const wider = await opened.edit({ ...BEAMING, ...both("mouthSmile", 0.8), ...both("mouthUpperUp", 0.58) });
  const [first, second] = [beaming, wider].map((picture) => cells(around(picture, [mouthX, mouthY], 22, 1.5), luma));
  // The gaps between the teeth line up better than they would a third of a millimetre to either side.
  const misfit = (shift) => mean(first.slice(1, -1).map((value, i) => Math.abs(value - second[i + 1 + shift])));
  expect(mean(first)).toBeGreaterThan(0.5);
  expect(misfit(0)).toBeLessThan(Math.min(0.02, misfit(-1), misfit(1)));
});

test("a toothy photo closes without fragments, and keeps its own teeth while they suffice", async () => {
  const smiling = await openTestPhoto(await createNodeEditor(), beaming);
  expect(teethIn(await look("Neutral", smiling))).toBe(0);
  const eased = await smiling.edit(both("mouthSmile", smiling.face.start["expression.mouthSmileLeft"] - 0.04));
  const front = (picture) => around(picture, [mouthX, mouthY], 10, 1).data;
  expect(largestGap(front(eased), front(beaming))).toBeLessThan(2 / 255);
});

test("whitening makes teeth lighter and less yellow, and leaves the lips", async () => {
  const white = await opened.edit({ ...BEAMING, "teeth.whiteness": 1 });
  const change = (y, read) => {
    const [after, before] = [white, beaming].map((picture) =>
      mean(cells(around(picture, [mouthX, mouthY + y], 16, 2), read)),
    );
    return after - before;
  };
  expect(change(1, luma)).toBeGreaterThan(0.04);
  expect(change(1, (data, at) => data[at + 1] - data[at + 2])).toBeLessThan(-0.01);
  expect(change(13, luma)).toBe(0);
});

test("both irises follow the gaze, and Look at the camera brings them back", async () => {
  const aside = await opened.edit({ "eye_rotation.horizontal": start["eye_rotation.horizontal"] + 1.6 });
  const [before, after] = [irisesIn(photo), irisesIn(aside)];
  for (const eye of [0, 1]) expect(Math.abs(after[eye] - before[eye] - 1.6 * GAZE_TRAVEL[0])).toBeLessThan(1.2);

  const looking = await openTestPhoto(await createNodeEditor(), aside);
  const back = irisesIn(await looking.edit(gazeAtCamera(editor.model, looking.work)));
  const atLens = irisesIn(await opened.edit(gazeAtCamera(editor.model, opened.work)));
  for (const eye of [0, 1]) expect(Math.abs(back[eye] - atLens[eye])).toBeLessThan(1.2);
});

test("Look at the camera turns the eyes against a turn or a nod of the head", () => {
  const gaze = (values) => gazeAtCamera(editor.model, withValues(editor.model, opened.work, values));
  const [level, turned] = [
    gaze({}),
    gaze({ "pose.yaw": start["pose.yaw"] + 0.3, "pose.pitch": start["pose.pitch"] + 0.15 }),
  ];
  expect(turned["eye_rotation.horizontal"]).toBeLessThan(level["eye_rotation.horizontal"] - 0.6);
  expect(turned["eye_rotation.vertical"]).toBeGreaterThan(level["eye_rotation.vertical"] + 0.6);
});

test("closed lids hide the iris, and open again on whites and a dark iris", async () => {
  const shut = await opened.edit(both("eyeBlink", 0.9));
  const [x, y] = centreOf(mesh, EYES[1].iris);
  const lightness = (picture, place) => mean(cells(around(picture, place, 3, 2), luma));
  expect(lightness(shut, [x - 3, y - 1])).toBeGreaterThan(lightness(photo, [x - 3, y - 1]) + 0.15);

  const asleep = await openTestPhoto(await createNodeEditor(), shut);
  const awake = await asleep.edit(both("eyeBlink", 0.03));
  const [irisX, irisY] = centreOf(
    transformMesh(asleep.aligned.mesh, compose(asleep.aligned.toPhoto, invert(opened.aligned.toPhoto))),
    EYES[1].iris,
  );
  const iris = lightness(awake, [irisX - 2.5, irisY + 1]);
  expect(iris).toBeLessThan(0.3);
  expect(lightness(awake, [irisX - 8, irisY + 1])).toBeGreaterThan(iris + 0.12);
});
