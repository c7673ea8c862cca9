import { AxeBuilder } from "@axe-core/playwright";
import { expect, fixture, test } from "./support/editor";

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
  expect(
    await page.evaluate(() =>
      [...document.querySelectorAll("html, header, .panel-body, .stage")]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.className),
    ),
  ).toEqual([]);
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 320],
]) {
  test(`no axe violations and no sideways scrolling: ${colorScheme}, ${width} px`, async ({ blank: editor, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 740 });
    await editor.visit();
    await editor.openPhoto(fixture("group.png"));
    await editor.set({ "pose.yaw": 0 });
    await expect(editor.openPhoto(Buffer.from("text"))).rejects.toThrow();
    for (const tab of ["Simple", "All sliders", "Explore"]) {
      await editor.tab(tab);
      await expect(page.getByRole("heading", { level: 2 }).first()).toBeVisible();
      if (tab !== "All sliders")
        for (const closed of await page.getByRole("button", { expanded: false }).elementHandles()) await closed.click();
      await expectAccessible(page);
    }
    for (const dialog of ["Share", "Export", "Recent"]) {
      await editor.button(dialog).click();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
    }
    expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
  });
}

test("a phone shows a photo's face large, upright or on its side", async ({ blank: editor, page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await editor.visit();
  await editor.openPhoto(fixture("portrait.png"));
  const eyelid = page.locator(`[data-handle="Left eyelid"]`);
  await expect(eyelid).toBeInViewport();
  await page.setViewportSize({ width: 740, height: 360 });
  await expect.poll(async () => (await page.locator(".viewer").boundingBox()).width).toBeGreaterThan(400);
  expect((await page.locator(".viewer").boundingBox()).height).toBeGreaterThan(240);
  await expect(eyelid).toBeInViewport();
});

test("an edit and its link need only the keyboard", async ({ editor, page }) => {
  const tabTo = async (target, key = "Tab") => {
    for (
      let presses = 0;
      presses < 80 && !(await target.evaluate((element) => element === document.activeElement));
      presses++
    )
      await page.keyboard.press(key);
    await expect(target).toBeFocused();
  };
  await tabTo(page.getByRole("tab", { name: "Simple" }));
  await page.keyboard.press("ArrowRight");
  await tabTo(editor.slider("Turn"));
  const before = (await editor.get())["pose.yaw"];
  await page.keyboard.press("PageUp");
  expect((await editor.get())["pose.yaw"]).toBeGreaterThan(before);
  await tabTo(editor.button("Share"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo(page.getByLabel("Link", { exact: true }));
  await page.keyboard.press("Escape");
  await expect(editor.button("Share")).toBeFocused();
});
