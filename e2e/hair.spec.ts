import { difference, expect, pixelsOf, test } from "./support/editor";

const PHOTO = "test/golden/face0.png";
const HAIR = { x: 38, y: 148, width: 4, height: 4 };

test("hair takes the picker's colour, and the brushes' work survives a reload", async ({ editor, page }) => {
  await editor.openPhoto(PHOTO);
  const original = await pixelsOf(PHOTO);
  const change = async () => {
    await editor.settle();
    return difference(await editor.exportPixels(), original, HAIR).max;
  };
  const picker = page.getByLabel("Any hair colour");
  await picker.fill("#2060c0");
  expect(await change()).toBeGreaterThan(40);
  await expect(picker).toHaveValue("#2060c0");

  await editor.button("Brush the hair’s mask").click();
  await editor.button("Erase from the hair").click();
  const box = await page.locator(".brush-mark").boundingBox();
  const moveTo = (x, y) => page.mouse.move(box.x + (x * box.width) / 256, box.y + (y * box.height) / 256, { steps: 4 });
  await moveTo(40, 130);
  await page.mouse.down();
  await moveTo(40, 170);
  await page.mouse.up();
  expect(await change()).toBe(0);
  await editor.call("undo");
  expect(await change()).toBeGreaterThan(40);
  await editor.call("redo");

  const healed = async () => {
    await editor.settle();
    const exported = await editor.exportPixels();
    return [128, 90].map((x) => difference(exported, original, { x: x - 2, y: 148, width: 4, height: 4 }).max > 0);
  };
  await editor.button("Heal a spot").click();
  await moveTo(90, 150);
  await page.mouse.down();
  await page.mouse.up();
  expect(await healed()).toEqual([false, true]);
  await moveTo(125, 150);
  for (const key of ["ArrowRight", "Enter"]) await page.locator(".viewer").press(key);
  expect(await healed()).toEqual([true, true]);

  await editor.reload();
  expect(await healed()).toEqual([true, true]);
  await expect(picker).toHaveValue("#2060c0");
  expect(await change()).toBe(0);
});
