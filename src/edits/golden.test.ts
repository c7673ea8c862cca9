// Each kind of edit beside a stored picture of it. MIEN_UPDATE_GOLDEN=1 stores new ones: look at them before committing.
import sharp from "sharp";
import { expect, test } from "vitest";
import { createNodeEditor } from "../../bench/node-editor";
import { readPixels } from "../../bench/pixels";
import { openTestPhoto } from "../../bench/quality/test-photo";
import { largestGap } from "../../test/numbers";
import { both } from "./dials";

const FOLDER = "test/composites";

/** Differences from the face's start. */
const EDITS = {
  turn: { "pose.yaw": -0.3, "pose.pitch": -0.1 },
  tilt: { "pose.roll": 0.18 },
  smile: { ...both("mouthSmile", 0.9), ...both("mouthUpperUp", 0.5), ...both("eyeSquint", 0.2) },
  jaw: { "expression.jawOpen": 0.35 },
  wink: { "expression.eyeBlinkLeft": 0.8 },
  gaze: { "eye_rotation.horizontal": 2.5 },
  "head-shape": { "head_shape.shape1": 2 },
  "hair-colour": { "hair_colour.melanin": -0.5, "hair_colour.greyness": -0.15 },
  "hair-dye": { "hair_dye.red": -0.8, "hair_dye.blue": 1.6, "hair_dye.highlights": 0.5, "hair_dye.brows": 1 },
  light: { "illumination.side": 3 },
  beard: { "beard_style.amount": 3 },
  lines: { "texture.lines": 1.5 },
  lipstick: { "lipstick.amount": 0.8 },
  features: {
    "eye_colour.blueness": 2.5,
    "eye_colour.lightness": 2,
    "eyebrow_style.density": 2,
    "texture.lightness": -1,
  },
  "hair-style": { "hair_style.style3": 1 },
  identity: { "identity.identity1": 0.15 },
  background: { "backdrop.blur": 0.8, "backdrop.plain": 0.5, "backdrop.red": -0.8, "background.lightness": -1 },
  tone: { "picture.exposure": 0.7, "picture.warmth": 0.6 },
};
EDITS.together = {
  ...EDITS.turn,
  ...EDITS.smile,
  ...EDITS.wink,
  ...EDITS["hair-colour"],
  ...EDITS.light,
  ...EDITS.beard,
};

const opened = await openTestPhoto(await createNodeEditor(), await readPixels(`${FOLDER}/photo.webp`));

test.each(Object.entries(EDITS))("%s", async (name, differences) => {
  const values = Object.fromEntries(Object.entries(differences).map(([id, by]) => [id, opened.face.start[id] + by]));
  const picture = await opened.edit(values);
  const file = `${FOLDER}/${name}.webp`;
  if (process.env.MIEN_UPDATE_GOLDEN)
    await sharp(picture.data, { raw: { ...picture, channels: 4 } })
      .webp({ lossless: true })
      .toFile(file);
  expect(largestGap(picture.data, (await readPixels(file)).data)).toBeLessThanOrEqual(2);
});
