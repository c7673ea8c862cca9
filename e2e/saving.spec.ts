import { readFileSync } from "node:fs";
import { difference, drive, expect, fixture, storedKeys, test } from "./support/editor";

test("a photo and every face's edits come back after a crash or a link, until they are forgotten", async ({
  editor,
  page,
  context,
}) => {
  // As in Safari's private windows.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (value instanceof Blob) throw new DOMException("", "DataCloneError");
      return put.call(this, value, key);
    };
  });
  await editor.openPhoto(fixture("group.png"), "<b>party</b>.png");
  await editor.set({ "pose.yaw": 0 });
  await editor.call("selectFace", 1);
  await editor.set({ "hair_colour.melanin": 0.2, "picture.warmth": 0.3 });
  const [values, picture] = [await editor.get(), await editor.exportPixels()];
  (await context.newCDPSession(page)).send("Page.crash").catch(() => undefined);
  await page.waitForEvent("crash");

  const again = drive(await context.newPage());
  await again.visit();
  expect(await again.get()).toEqual(values);
  expect(difference(await again.exportPixels(), picture).max).toBe(0);

  const [, { fragment }] = JSON.parse(readFileSync("test/formats/links-1.json", "utf8"));
  await again.page.evaluate((hash) => (location.hash = hash), fragment);
  await expect.poll(again.get).not.toEqual(values);
  await again.button("Recent").click();
  await again.page.getByRole("button", { name: /^<b>party<\/b>.png/ }).click();
  await expect.poll(again.get).toEqual(values);

  await again.button("Recent").click();
  await again.button("Forget everything").dblclick();
  expect(await storedKeys(again.page)).not.toEqual([]);
  await again.page.getByRole("button", { name: /^Yes/ }).click();
  await expect(again.page.getByText("Nothing is saved.")).toBeVisible();
  expect(await storedKeys(again.page)).toEqual([]);
});

test("two tabs on one work both keep their edits", async ({ editor, page, context }) => {
  await editor.set({ "pose.yaw": 0.1 });
  const other = drive(await context.newPage());
  await other.visit();
  await other.set({ "pose.yaw": 0.2 });
  await editor.set({ "pose.yaw": 0.3 });
  await expect(page.getByText("also changed in another tab")).toBeVisible();
  const yaws = () => Promise.all([editor, other].map(async (tab) => (await tab.get())["pose.yaw"]));
  await other.reload();
  expect(await yaws()).toEqual([0.3, 0.2]);

  // Looking at one version must not write over the other.
  for (const [place, yaw] of [
    [1, 0.2],
    [0, 0.3],
  ]) {
    await editor.button("Recent").click();
    await page
      .getByRole("dialog")
      .getByRole("button", { name: /^Example 1/ })
      .nth(place)
      .click();
    await expect.poll(yaws).toEqual([yaw, 0.2]);
  }
  await editor.reload();
  expect(await yaws()).toEqual([0.3, 0.2]);
  expect((await storedKeys(page)).filter((key) => key.startsWith("work/"))).toHaveLength(2);
});

test("a photo whose record does not fit is not left behind, and is saved once there is room", async ({
  editor,
  page,
}) => {
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.full = true;
    IDBObjectStore.prototype.put = function (value, key) {
      if (window.full && key.startsWith("work/")) throw new DOMException("", "QuotaExceededError");
      return put.call(this, value, key);
    };
  });
  await editor.openPhoto("test/golden/face0.png");
  await expect(editor.alert).toContainText("storage is full");
  expect(await storedKeys(page)).toEqual([]);
  await page.evaluate(() => (window.full = false));
  await editor.set({ "picture.exposure": 0.5 });
  expect((await storedKeys(page)).join()).toMatch(/file\/.*work\//);
});

test("storage that is blocked gets a message, and editing goes on", async ({ blank: editor, page }) => {
  await page.addInitScript(`IDBFactory.prototype.open = () => { throw new DOMException("", "SecurityError"); }`);
  await editor.visit();
  const before = await editor.exportPixels();
  await editor.set({ "pose.yaw": 0.3 });
  await expect(editor.alert).toContainText("storage is blocked");
  expect(difference(await editor.exportPixels(), before).mean).toBeGreaterThan(3);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit, and a network blip, it is installable, and edits a photo offline", async ({
    editor,
    page,
    context,
  }) => {
    let blips = 0;
    await context.route("**/real-encoder.bin", (route) => (blips++ ? route.continue() : route.abort()));
    await expect(page.getByText("Mien now works offline.")).toBeVisible();
    expect(blips).toBe(2);
    await context.unrouteAll();
    const { installabilityErrors } = await (await context.newCDPSession(page)).send("Page.getInstallabilityErrors");
    expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

    await context.setOffline(true);
    await editor.reload();
    await editor.call("newFace", 1);
    expect(await editor.openPhoto(fixture("group.png"))).toEqual({ faces: 2 });
    await editor.set({ "hair_colour.melanin": 0.2 });
    await expect(editor.alert).toBeHidden();
  });
});
