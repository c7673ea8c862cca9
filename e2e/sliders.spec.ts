import { sortBy } from "es-toolkit";
import { readFileSync } from "node:fs";
import { difference, drive, expect, pixelsOf, test } from "./support/editor";

test("opens on a live face, with the examples and the licence", async ({ editor, page }) => {
  expect(await editor.call("backend")).toBe("wasm");
  expect(difference(await editor.exportPixels(), await pixelsOf("public/models/previews/0.webp")).mean).toBeLessThan(3);
  await expect(page.getByText("non-commercial use only")).toBeAttached();
  const first = await editor.get();
  await editor.button("Example 4").click();
  await expect.poll(editor.get).not.toEqual(first);
  await editor.reload();
  await expect(editor.button("Example 4")).toHaveAttribute("aria-pressed", "true");
});

test("every group has sliders that work from the keyboard, split and reset", async ({ editor, page }) => {
  await editor.tab("All sliders");
  await expect(page.getByRole("heading", { level: 2 })).toContainText(["Pose", "Expression", "Hair colour", "Light"]);
  const start = await editor.get();
  const changed = async () =>
    Object.entries(await editor.get()).flatMap(([id, value]) => (value === start[id] ? [] : [id]));

  await editor.slider("Blink").press("PageUp");
  expect(await changed()).toEqual(["expression.eyeBlinkLeft", "expression.eyeBlinkRight"]);
  await editor.button("Reset Blink").click();
  await editor.button("Split left and right of Blink").click();
  await editor.slider("Blink, left").press("End");
  await editor.slider("Turn").press("ArrowRight");
  expect(await changed()).toEqual(["pose.yaw", "expression.eyeBlinkLeft"]);
  await expect(editor.slider("Blink, left")).toHaveAttribute("aria-valuetext", "0.95");
  for (const tab of ["Simple", "All sliders"]) await editor.tab(tab);
  await expect(editor.slider("Blink, left")).toBeVisible();
  await editor.button("Reset all of Expression").click();
  expect(await changed()).toEqual(["pose.yaw"]);

  for (const closed of await page.getByRole("button", { expanded: false }).elementHandles()) await closed.click();
  const pairsStillLinked = 11;
  await expect(page.getByRole("slider")).toHaveCount(Object.keys(start).length - pairsStillLinked);
});

test("the script API clips, rejects, and changes nothing for its own values", async ({ editor }) => {
  const [start, picture] = [await editor.get(), await editor.exportPixels()];
  await editor.set(start);
  await expect(editor.button("Undo")).toBeDisabled();
  await expect(editor.set({ "pose.yaw": 0.1, "pose.spin": 1 })).rejects.toThrow(/no parameter named "pose.spin"/);
  await expect(editor.set({ "pose.yaw": NaN })).rejects.toThrow(/finite/);
  expect(await editor.get()).toEqual(start);
  await editor.set({ "hair_colour.melanin": -9 });
  expect((await editor.get())["hair_colour.melanin"]).toBe(-0.25);
  expect(difference(await editor.exportPixels(), picture).mean).toBeGreaterThan(10);
});

test("a generated face closes one eye alone", async ({ editor }) => {
  const before = await editor.exportPixels();
  await editor.set({ "expression.eyeBlinkLeft": 0.9 });
  const after = await editor.exportPixels();
  expect(difference(before, after, { x: 80, y: 110, width: 34, height: 22 }).max).toBe(0);
  expect(difference(before, after, { x: 144, y: 110, width: 34, height: 22 }).mean).toBeGreaterThan(12);
});

test("a drag shows previews, skips stale frames, and is one undo step", async ({ editor, page }) => {
  const start = await editor.get();
  await page.evaluate(() => {
    window.shown = [];
    new MutationObserver(([{ target }]) => window.shown.push(target.dataset.exact)).observe(
      document.querySelector("canvas"),
      { attributeFilter: ["data-exact"] },
    );
  });
  const { x, y, width, height } = await editor.slider("Turn").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 60 });
  await page.mouse.up();
  await editor.settle();
  const shown = await page.evaluate(() => window.shown);
  expect(shown).toContain("false");
  expect(shown.at(-1)).toBe("true");
  expect(shown.filter((exact) => exact === "true").length).toBeLessThan(20);

  const dragged = await editor.get();
  await page.keyboard.press("Control+z");
  expect(await editor.get()).toEqual(start);
  await page.keyboard.press("Control+Shift+z");
  expect(await editor.get()).toEqual(dragged);
  await page.dispatchEvent("body", "keydown", { key: "я", code: "KeyZ", ctrlKey: true });
  expect(await editor.get()).toEqual(start);
});

test("the address draws the same picture in a fresh browser, even with every slider moved", async ({
  editor,
  page,
  browser,
}) => {
  // A move depends on its place in the list, so later parameters go last and leave the others' moves as they are.
  const start = sortBy(Object.entries(await editor.get()), [([id]) => Number(/^(teeth|lipstick)\./.test(id))]);
  await editor.set(Object.fromEntries(start.map(([id, value], i) => [id, value + 0.01 + (i % 7) / 211])));
  await expect(page).toHaveURL(await editor.call("link"));
  expect(page.url().length).toBeLessThan(1000);
  const receiver = drive(await browser.newPage());
  await receiver.visit(`${page.url()}).`);
  expect(difference(await receiver.exportPixels(), await editor.exportPixels()).max).toBeLessThanOrEqual(2);
  const values = await receiver.get();
  for (const [id, value] of Object.entries(await editor.get())) expect(values[id]).toBeCloseTo(value, 2);
  await receiver.page.close();
});

test("a browser that refuses the address or the clipboard does not stop the editor", async ({ editor, page }) => {
  await page.evaluate(() => {
    const refusal = (name) => new DOMException("", name);
    history.replaceState = () => {
      throw refusal("SecurityError");
    };
    navigator.clipboard.write = () => Promise.reject(refusal("NotAllowedError"));
  });
  await editor.set({ "picture.exposure": 0.5 });
  await page.evaluate(() => delete history.replaceState);
  await expect(page).toHaveURL(await editor.call("link"));
  await editor.button("Export").click();
  await editor.button("Copy to the clipboard").click();
  await expect(editor.alert).toContainText("did not let Mien use the clipboard");
});

test("a damaged or newer link says so, and loses nothing", async ({ blank: editor, page }) => {
  const [, { fragment }] = JSON.parse(readFileSync("test/formats/links-1.json", "utf8"));
  await editor.visit(`./#${fragment.slice(0, -20)}`);
  await expect(editor.alert).toContainText("damaged");
  await editor.set({ "pose.yaw": 0.25 });
  await page.evaluate((hash) => (location.hash = hash), fragment.replace("v1", "v9"));
  await expect(editor.alert).toContainText("newer version");
  expect((await editor.get())["pose.yaw"]).toBe(0.25);
});

test("a model that is not there is named", async ({ blank: editor }) => {
  await editor.visit("./?model=0123abcd");
  await expect(editor.alert).toContainText("does not have model 0123abcd");
});
