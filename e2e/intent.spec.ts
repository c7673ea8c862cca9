// An edit lands where it was meant, and only when it was meant.
import { BLOND, difference, expect, fixture, test } from "./support/editor";

test("a swatch that is clicked while a face is being read dyes that face", async ({ editor, page }) => {
  await editor.openPhoto(fixture("group.png"));
  const first = await editor.get();
  await page.evaluate(() => {
    for (const label of ["Face 2 of 2", "Blond"]) document.querySelector(`[aria-label="${label}"]`).click();
  });
  await expect.poll(editor.get).toMatchObject(BLOND);
  await editor.call("selectFace", 0);
  expect(await editor.get()).toEqual(first);

  await editor.button("Share").click();
  await expect(page.getByText("The selected face has no edits")).toBeVisible();
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Escape");
  await editor.call("selectFace", 1);
  expect(await editor.get()).toMatchObject(BLOND);
});

test("a link's edits wait in view, through a reload, for the next photo and not the last", async ({ editor, page }) => {
  await editor.openPhoto(fixture("group.png"));
  await editor.button("Blond").click();
  const link = await editor.call("link");
  await editor.button("Black").click();
  await editor.settle();
  const own = await editor.get();
  const waiting = page.getByRole("region", { name: "Edits from a link" });

  await page.goto("about:blank");
  for (const arrive of [() => editor.visit(link), editor.reload]) {
    await arrive();
    await expect(waiting).toContainText("hair colour");
    expect(await editor.get()).toEqual(own);
  }
  await editor.openPhoto(fixture("portrait.png"));
  expect(await editor.get()).toMatchObject(BLOND);
  await expect(waiting).toBeHidden();

  await page.evaluate((url) => (location.href = url), link);
  await editor.button("Dismiss the link’s edits").click();
  await editor.openPhoto(fixture("portrait.png"));
  expect(await editor.get()).not.toMatchObject(BLOND);
});

test("a reset touches only its own, and undo after a double click goes back to before it", async ({ editor }) => {
  await editor.set({ "picture.exposure": 0.5, "pose.yaw": 0.1 });
  const before = await editor.get();
  await editor.slider("Turn").dblclick({ position: { x: 10, y: 10 } });
  await expect(editor.button("Reset Turn")).toBeHidden();
  await editor.button("Undo").click();
  expect(await editor.get()).toEqual(before);
  await editor.button("Reset this face").click();
  expect((await editor.get())["picture.exposure"]).toBe(0.5);
});

test("a canvas that a GPU reset has wiped is drawn again", async ({ editor, page }) => {
  const before = await editor.shownPixels();
  await page.locator("canvas").evaluate((canvas) => {
    canvas.getContext("2d").reset();
    canvas.dispatchEvent(new Event("contextrestored"));
  });
  await expect.poll(async () => difference(await editor.shownPixels(), before).max).toBe(0);
});

test.describe(() => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 740 } });

  test("a finger that scrolls the panel moves no control, and one that slides or taps does", async ({
    editor,
    page,
    context,
  }) => {
    const devtools = await context.newCDPSession(page);
    async function swipe(control, dx, dy) {
      await control.evaluate((element) => element.scrollIntoView({ block: "center" }));
      const box = await control.boundingBox();
      const [x, y] = [box.x + 0.2 * box.width, box.y + box.height / 2];
      const touch = (type, touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
      await touch("touchStart", [{ x, y }]);
      for (let step = 1; step <= 8 && (dx || dy); step++)
        await touch("touchMove", [{ x: x + (dx * step) / 8, y: y + (dy * step) / 8 }]);
      // Resting before it lifts leaves no fling.
      await page.waitForTimeout(dy ? 200 : 0);
      await touch("touchEnd", []);
    }
    const start = await editor.get();
    for (const control of [
      editor.slider("Smile"),
      editor.slider("Turn"),
      editor.slider("Exposure"),
      page.locator(".sphere"),
    ])
      await swipe(control, 6, -80);
    expect(await editor.get()).toEqual(start);
    await swipe(editor.slider("Turn"), 220, 4);
    expect((await editor.get())["pose.yaw"]).toBeGreaterThan(start["pose.yaw"] + 0.1);
    await swipe(editor.slider("Exposure"), 0, 0);
    expect((await editor.get())["picture.exposure"]).toBeLessThan(-0.5);
    await editor.button("Undo").click();
    await editor.button("Undo").click();
    expect(await editor.get()).toEqual(start);
  });
});
