import { readFileSync } from "node:fs";
import sharp from "sharp";
import { difference, expect, fixture, pixelsOf, test } from "./support/editor";

/** Runs an action, and returns how it changed θ. */
async function changesBy(editor, action) {
  const before = await editor.get();
  await action();
  await editor.settle();
  return Object.fromEntries(
    Object.entries(await editor.get()).flatMap(([id, value]) =>
      value === before[id] ? [] : [[id, value - before[id]]],
    ),
  );
}

const factorsOf = (changes) => [...new Set(Object.keys(changes).map((id) => id.split(".")[0]))];

async function centreOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

const downloadBy = async (page, button) => (await Promise.all([page.waitForEvent("download"), button.click()]))[0];

test("the simple controls are views of the same θ", async ({ editor, page }) => {
  await expect(editor.button("Neutral").locator("img")).toBeVisible();
  await editor.button("Neutral").click();
  expect((await editor.get())["expression.mouthSmileLeft"]).toBeLessThan(0.05);
  await editor.button("Reset this face").click();

  const press = (name, key) => changesBy(editor, () => editor.slider(name).press(key));
  expect(Object.keys(await press("Smile", "Home"))).toEqual(
    expect.arrayContaining(["expression.mouthSmileLeft", "expression.eyeSquintRight"]),
  );
  expect((await press("Mouth open", "End"))["expression.jawOpen"]).toBeGreaterThan(0.3);
  expect(Object.keys(await press("Wink", "End"))).toEqual(["expression.eyeBlinkLeft"]);
  expect((await press("Eyes open", "End"))["expression.eyeWideLeft"]).toBeGreaterThan(0.2);
  expect((await press("Brows", "End"))["expression.browInnerUp"]).toBeGreaterThan(0.5);
  expect(await press("White teeth", "End")).toEqual({ "teeth.whiteness": 1 });
  await editor.set({ "eye_rotation.horizontal": 3 });
  await editor.button("Look at the camera").click();
  await editor.settle();
  expect(Math.abs((await editor.get())["eye_rotation.horizontal"])).toBeLessThan(1.5);
  expect(factorsOf(await press("Exposure", "PageUp"))).toEqual(["picture"]);

  for (const section of ["Hair style", "Beard", "Eyebrows"]) await editor.button(section).click();
  for (const [name, factor] of Object.entries({
    Platinum: "hair_colour",
    Blue: "eye_colour",
    Fringe: "hair_style",
    Full: "beard_style",
    Bold: "eyebrow_style",
  })) {
    expect(factorsOf(await changesBy(editor, () => editor.button(name).click()))).toEqual([factor]);
    await expect(editor.button(name)).toHaveAttribute("aria-pressed", "true");
  }
  await page.locator(".sphere").click({ position: { x: 80, y: 30 } });
  expect((await editor.get())["illumination.side"]).toBeGreaterThan(2.5);
  await editor.tab("All sliders");
  await expect(editor.slider("Darkness")).toHaveAttribute("aria-valuetext", "0.05");
});

test("the face itself can be dragged, by mouse, touch and pen", async ({ editor, page, context }) => {
  const devtools = await context.newCDPSession(page);
  const send = (pointerType, step, { x, y }) =>
    pointerType === "touch"
      ? devtools.send("Input.dispatchTouchEvent", {
          type: ["touchStart", "touchMove", "touchEnd"][step],
          touchPoints: step < 2 ? [{ x, y }] : [],
        })
      : devtools.send("Input.dispatchMouseEvent", {
          type: ["mousePressed", "mouseMoved", "mouseReleased"][step],
          x,
          y,
          button: "left",
          clickCount: 1,
          pointerType,
        });
  const drag = (handle, dx, dy, pointerType) =>
    changesBy(editor, async () => {
      const { x, y } = await centreOf(page.locator(`[data-handle="${handle}"]`));
      await send(pointerType, 0, { x, y });
      for (const step of [1, 2]) await send(pointerType, step, { x: x + dx, y: y + dy });
    });
  expect((await drag("Head", 40, 0, "mouse"))["pose.yaw"]).toBeGreaterThan(0.08);
  expect((await drag("Left pupil", 20, 0, "touch"))["eye_rotation.horizontal"]).toBeGreaterThan(1);
  expect((await drag("Right eyelid", 0, 15, "pen"))["expression.eyeBlinkRight"]).toBeGreaterThan(0.2);
  expect((await drag("Left brow", 0, -15, "mouse"))["expression.browOuterUpLeft"]).toBeGreaterThan(0.1);
  expect((await drag("Left lip corner", -15, 15, "mouse"))["expression.mouthSmileLeft"]).toBeLessThan(-0.2);
});

test("the original can be held and split, and the picture zoomed and panned", async ({ editor, page }) => {
  await editor.openPhoto(await sharp(fixture("portrait.png")).resize(4200).jpeg().toBuffer());
  const picture = page.locator(".picture");
  const shot = async () => pixelsOf(await picture.screenshot());
  await editor.settle();
  const original = await shot();
  await editor.set({ "picture.exposure": -1.5 });
  const edited = await shot();
  await editor.button("Hold to see the original").hover();
  await page.mouse.down();
  await expect.poll(async () => difference(await shot(), original).mean).toBeLessThan(0.5);
  await page.mouse.up();
  // The divider starts down the middle of the face.
  await editor.button("Split view").click();
  await expect.poll(async () => difference(await shot(), original, { width: 240 }).mean).toBeLessThan(0.5);
  expect(difference(await shot(), edited, { x: 320 }).mean).toBeLessThan(0.5);
  await editor.button("Split view").click();

  const fitted = await picture.boundingBox();
  await page.mouse.move(700, 300);
  await page.mouse.wheel(0, -800);
  await expect.poll(async () => (await picture.boundingBox()).width).toBeGreaterThan(4 * fitted.width);
  const zoomed = await picture.boundingBox();
  await page.mouse.down();
  await page.mouse.move(760, 300);
  await page.mouse.up();
  await expect.poll(async () => (await picture.boundingBox()).x).toBeCloseTo(zoomed.x + 60, 0);
  await editor.settle();
  expect((await editor.shownPixels()).height).toBeGreaterThan(600);
  await editor.button("Split view").click();
  await expect(editor.slider("Split position")).toBeInViewport({ ratio: 0.9 });
});

test("parts are copied from another face or photo, with a strength", async ({ editor, page }) => {
  const start = await editor.get();
  await editor.tab("Explore");
  await editor.button("Copy from another face").click();
  await editor.button("Copy from Example 4").click();
  const full = await changesBy(editor, () => editor.button("Hair colour").click());
  expect(factorsOf(full)).toEqual(["hair_colour"]);
  await editor.slider("Strength").fill("0.5");
  expect((await editor.get())["hair_colour.melanin"] - start["hair_colour.melanin"]).toBeCloseTo(
    full["hair_colour.melanin"] / 2,
  );
  await expect(page).toHaveURL(/#/);

  await page
    .getByRole("region", { name: "Copy from another face" })
    .locator("input[type=file]")
    .setInputFiles(fixture("portrait.png"));
  await expect(page.getByText("Copy from portrait.png")).toBeVisible();
  expect((await changesBy(editor, () => editor.button("Pose").click()))["pose.yaw"]).toBeGreaterThan(0.03);
  await expect(page).not.toHaveURL(/#/);

  await editor.set({ "illumination.side": 1.5 });
  for (const isOwn of [false, true]) {
    await editor.button("Light").click();
    expect((await editor.get())["illumination.side"] === 1.5).toBe(isOwn);
  }
});

test("variations, a two-axis grid and look-alikes offer alternatives to pick", async ({ editor, page }) => {
  await editor.tab("Explore");
  const pick = (name) => changesBy(editor, () => editor.button(name).click());
  await editor.button("Variations").click();
  await page.getByLabel("Vary").selectOption("Light");
  await expect(editor.button("Variation 1").locator("img")).toBeVisible();
  const stalePictures = await editor.button("Shuffle").evaluate(async (button) => {
    button.click();
    await new Promise(requestAnimationFrame);
    return document.querySelectorAll('[aria-label="Alternatives"] img').length;
  });
  expect(stalePictures).toBe(0);
  expect(factorsOf(await pick("Variation 1"))).toEqual(["illumination"]);
  await editor.button("Two-axis grid").click();
  await page.getByLabel("Down").selectOption("Hair colour: Darkness");
  expect(Object.keys(await pick("Turn 4, Darkness 1"))).toEqual(["pose.yaw", "hair_colour.melanin"]);
  await editor.button("Look-alikes").click();
  expect(factorsOf(await pick("Look-alike 2"))).toEqual(["identity"]);
});

test("a seed always draws the same new face, and locks keep factors", async ({ editor, page }) => {
  const draw = (seed) => editor.call("newFace", seed).then(editor.get);
  const [overtaken, refused] = await page.evaluate(() =>
    Promise.all([window.mien.newFace(1), window.mien.openPhoto("a.jpg")].map((call) => call.catch(String))),
  );
  expect([overtaken, refused]).toEqual([expect.stringContaining("AbortError"), expect.stringContaining("a Blob")]);
  const seven = await draw(7);
  expect(await draw(8)).not.toEqual(seven);
  await editor.button("Previous face").click();
  await expect.poll(editor.get).toEqual(seven);
  await draw(8);
  await editor.tab("Explore");
  await editor.button("New faces").click();
  await page.getByLabel("Seed").fill("7");
  await editor.button("Draw").click();
  await expect.poll(editor.get).toEqual(seven);
  await editor.button("Hair colour").click();
  await page.getByLabel("Seed").fill("99");
  await editor.button("Draw").click();
  await expect.poll(async () => (await editor.get())["pose.yaw"]).not.toBe(seven["pose.yaw"]);
  expect((await editor.get())["hair_colour.melanin"]).toBe(seven["hair_colour.melanin"]);
});

test("presets are saved, exported, imported and applied to another face", async ({ editor, page }) => {
  const name = "<img src=x> =1+1";
  await editor.set({ "pose.yaw": (await editor.get())["pose.yaw"] + 0.2 });
  await editor.tab("Explore");
  await page.getByLabel("Name these edits").fill(name);
  await editor.button("Save preset").click();
  const file = await (await downloadBy(page, editor.button("Export presets"))).path();
  await editor.button(`Delete ${name}`).dblclick();
  await expect(editor.button(name)).toBeVisible();
  await editor.button(`Sure? Delete ${name}`).click();
  await expect(editor.button(name)).toBeHidden();
  await page.getByRole("region", { name: "Presets" }).locator("input[type=file]").setInputFiles(file);
  await expect(page.getByText("Imported 1 preset.")).toBeVisible();
  await expect(editor.button(name)).toBeVisible();
  await editor.reload();
  await editor.call("newFace", 3);
  await editor.tab("Explore");
  expect(await changesBy(editor, () => editor.button(name).click())).toEqual({ "pose.yaw": expect.closeTo(0.2) });

  const mistyped = readFileSync(file, "utf8").replace("pose.yaw", "Pose.Yaw");
  await page.evaluate((text) => window.mien.applyPreset(new Blob([text])), mistyped);
  await expect(page.getByText('no parameter named "Pose.Yaw"')).toBeVisible();
});

test("states and faces are animated to a GIF or a video, which can be cancelled", async ({ editor, page }) => {
  await editor.tab("Explore");
  await editor.button("Animate").click();
  const add = async (count) => {
    await editor.button("Add this state").click();
    await expect(editor.button(`Remove state ${count}`)).toBeVisible();
  };
  await add(1);
  await editor.set({ "hair_colour.melanin": 0.1 });
  await add(2);
  await editor.slider("Seconds between states").press("End");
  await editor.button("Save GIF").click();
  await editor.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await editor.slider("Seconds between states").press("Home");
  const gif = await (await downloadBy(page, editor.button("Save GIF"))).path();
  expect((await sharp(gif).metadata()).pages).toBe(10);
  const [first, last] = await Promise.all(
    [0, 5].map(async (page) => pixelsOf(await sharp(gif, { page }).png().toBuffer())),
  );
  expect(difference(first, last).mean).toBeGreaterThan(10);

  await editor.button("Remove state 2").click();
  await editor.call("newFace", 1);
  await add(2);
  const video = readFileSync(await (await downloadBy(page, editor.button("Save video"))).path(), "base64");
  const facts = await page.evaluate(async (text) => {
    const player = Object.assign(document.createElement("video"), {
      src: URL.createObjectURL(new Blob([Uint8Array.fromBase64(text)])),
    });
    await new Promise((resolve, reject) => Object.assign(player, { onloadeddata: resolve, onerror: reject }));
    return [player.videoWidth, player.duration];
  }, video);
  expect(facts).toEqual([512, expect.closeTo(0.5, 1)]);
});
