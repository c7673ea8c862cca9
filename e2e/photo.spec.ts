import { readFileSync } from "node:fs";
import sharp from "sharp";
import { BLOND, both, difference, drive, expect, fixture, pixelsOf, test } from "./support/editor";

const [LEFT, RIGHT] = [
  { x: 170, y: 260, width: 160, height: 200 },
  { x: 620, y: 280, width: 130, height: 150 },
];

test("a photo is edited in place, at full size, and no request leaves the origin", async ({
  blank: editor,
  page,
  context,
  baseURL,
}) => {
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await editor.visit();
  expect(requests.map((request) => request.url()).join()).not.toMatch(/real-encoder|facemesh|heic|analysis\.worker/);

  await page.locator("header input[type=file]").setInputFiles(fixture("portrait.png"));
  await expect(editor.button("Refine")).toBeVisible();
  const [original, start] = [await pixelsOf(fixture("portrait.png")), await editor.get()];
  const [golden] = JSON.parse(readFileSync("test/golden/golden.json", "utf8"));
  expect(start["pose.yaw"]).toBeCloseTo(golden.pose[0], 1);
  expect(difference(await editor.exportPixels(), original).max).toBe(0);

  await editor.set({ "pose.yaw": 0, ...BLOND, ...both("eyeBlink", 0.8), "illumination.side": 2 });
  const edited = await editor.exportPixels();
  expect(difference(edited, original, { x: 300, y: 200, width: 280, height: 350 }).mean).toBeGreaterThan(8);
  expect(difference(edited, original, { x: 900 }).max).toBe(0);
  expect(difference(await editor.shownPixels(), edited).max).toBe(0);

  await editor.button("Export").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save PNG" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("portrait-mien.png");
  expect(difference(await pixelsOf(await download.path()), edited).max).toBe(0);
  await expect(editor.button("Export")).toBeFocused();
  await editor.button("Reset this face").click();
  expect(difference(await editor.exportPixels(), original).max).toBe(0);

  expect(requests.some((request) => request.url().includes("real-encoder"))).toBe(true);
  expect(
    requests.filter(
      (request) =>
        request.method() !== "GET" ||
        !request
          .url()
          .replace(/^blob:/, "")
          .startsWith(baseURL),
    ),
  ).toEqual([]);
});

test("a photo's face reaches a link only when asked for", async ({ editor, page, browser }) => {
  await editor.openPhoto(fixture("portrait.png"));
  const start = await editor.get();
  await editor.set({ "pose.yaw": start["pose.yaw"] - 0.2, "identity.identity1": 0.3 });
  expect(page.url()).not.toContain("#");
  await editor.button("Share").click();
  const editsOnly = await page.getByLabel("Link", { exact: true }).inputValue();
  expect([editsOnly, editsOnly.length < 70]).toEqual([await editor.call("link"), true]);
  await page.getByLabel("With this face").check();
  const withFace = await page.getByLabel("Link", { exact: true }).inputValue();

  const receiver = drive(await browser.newPage());
  await receiver.visit(withFace);
  expect((await receiver.get())["identity.identity1"]).toBeCloseTo(0.3, 4);
  expect(receiver.page.url()).not.toContain("#");
  await receiver.page.goto("about:blank");
  await receiver.visit(editsOnly);
  await receiver.openPhoto(fixture("portrait.png"));
  expect(await receiver.get()).toEqual({ ...start, "pose.yaw": expect.closeTo(start["pose.yaw"] - 0.2, 4) });
  await receiver.page.close();
});

test("each face of a group keeps its own edits, and all are in the export", async ({ editor }) => {
  expect(await editor.openPhoto(fixture("group.png"))).toEqual({ faces: 2 });
  const original = await pixelsOf(fixture("group.png"));
  await editor.set({ "pose.yaw": 0 });
  const first = await editor.exportPixels();
  expect(difference(first, original, RIGHT).max).toBe(0);
  await editor.button("Face 2 of 2").click();
  await expect(editor.button("Face 2 of 2")).toHaveAttribute("aria-pressed", "true");
  await editor.set({ "expression.jawOpen": 0.4 });
  const second = await editor.exportPixels();
  expect(difference(second, original, RIGHT).max).toBeGreaterThan(40);
  expect(difference(second, first, LEFT).max).toBe(0);
  await editor.call("selectFace", 0);
  expect((await editor.get())["pose.yaw"]).toBe(0);
  await expect(editor.call("selectFace", 2)).rejects.toThrow(/no face 2/);
});

test("the user can point at a face that was missed", async ({ editor, page }) => {
  // Small and upside down: the search only looks for such faces upright.
  const tiny = await sharp("test/golden/face1.png").resize(70).rotate(180).toBuffer();
  await expect(
    editor.openPhoto(
      await sharp(fixture("empty.png"))
        .resize(4000)
        .composite([{ input: tiny, left: 1965, top: 1465 }])
        .jpeg()
        .toBuffer(),
    ),
  ).rejects.toThrow(/No face/);
  await editor.button("Point at the face").click();
  await editor.button("Look for a face here").click();
  await expect(editor.button("Refine")).toBeVisible();

  const photo = await sharp(fixture("portrait.png"))
    .resize(5600)
    .composite([{ input: tiny, left: 4165, top: 1165 }])
    .jpeg()
    .toBuffer();
  expect(await editor.openPhoto(photo)).toEqual({ faces: 1 });
  await editor.button("Point at a missed face").click();
  const { x, y, width, height } = await page.locator(".picture").boundingBox();
  await page.mouse.click(x + 0.75 * width, y + 0.5 * height);
  await expect(editor.button("Face 2 of 2")).toHaveAttribute("aria-pressed", "true");
  await editor.button("Unmark this face").click();
  await expect(editor.button("Face 2 of 2")).toBeHidden();
});

test("a photo can be dropped or pasted", async ({ editor, page }) => {
  const send = (type, name) =>
    page.evaluate(
      ([type, text]) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.fromBase64(text)], "photo.png"));
        dispatchEvent(
          type === "drop"
            ? new DragEvent(type, { dataTransfer: data })
            : new ClipboardEvent(type, { clipboardData: data }),
        );
      },
      [type, readFileSync(fixture(name), "base64")],
    );
  await send("drop", "group.png");
  await expect(editor.button("Face 2 of 2")).toBeVisible();
  await send("paste", "empty.png");
  await expect(editor.alert).toContainText("No face");
});

test("refining can be cancelled, keeps the edits, brings the redrawing closer, and survives a reload", async ({
  editor,
  page,
}) => {
  test.slow();
  // Mirrored, so that it is not a picture that the generator draws already.
  const photo = await sharp("test/golden/face1.png").flop().toBuffer();
  await editor.openPhoto(photo);
  await editor.button("Show the generator’s picture").click();
  const before = await editor.exportPixels();
  await editor.button("Refine").click();
  await editor.button("Cancel").click();
  await expect(editor.button("Refine")).toBeEnabled();

  const start = await editor.get();
  const refining = editor.call("refine");
  await expect(page.getByRole("progressbar", { name: "Refining" })).toBeVisible();
  await editor.set({ "hair_colour.melanin": 0.2 });
  await editor.set({ "pose.yaw": 0.1 });
  await editor.button("Undo").click();
  await refining;
  expect(await editor.get()).toEqual({ ...start, "hair_colour.melanin": 0.2 });
  await editor.set(start);
  const after = await editor.exportPixels();
  const middle = { x: 60, y: 70, width: 136, height: 160 };
  expect(difference(after, await pixelsOf(photo), middle).mean).toBeLessThan(
    difference(before, await pixelsOf(photo), middle).mean,
  );

  for (const call of ["undo", "undo"]) await editor.call(call);
  await expect(editor.button("Refine")).toBeEnabled();
  for (const call of ["redo", "redo"]) await editor.call(call);

  await editor.reload();
  await expect(editor.button("Refined")).toBeVisible();
  await editor.button("Show the generator’s picture").click();
  expect(difference(await editor.exportPixels(), after).max).toBe(0);
});
