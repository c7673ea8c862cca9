import { readFileSync } from "node:fs";
import sharp from "sharp";
import { BLOND, difference, expect, fixture, pixelsOf, test } from "./support/editor";

test("two editors work apart on a plain page, store nothing, and end their workers", async ({
  blank,
  page,
  context,
}) => {
  await context.route("**/plain/page.html", (route) =>
    route.fulfill({ contentType: "text/html", body: '<canvas width="450" height="260"></canvas>' }),
  );
  await page.goto("plain/page.html");
  const outcome = await page.evaluate(
    async ([photo, blond]) => {
      const { createEditor } = await import("/mien.js");
      const [first, second] = (window.editors = await Promise.all([
        createEditor({ assets: "..", canvas: document.querySelector("canvas") }),
        createEditor({ assets: "/" }),
      ]));
      const untouched = second.get();
      const opened = await first.openPhoto(new Blob([Uint8Array.fromBase64(photo)]));
      await Promise.all([first.set(blond), second.set({ "pose.yaw": 0.2 })]);
      await second.undo();
      const png = new Uint8Array(await (await first.exportImage()).arrayBuffer()).toBase64();
      const stored = [
        await caches.keys(),
        await indexedDB.databases(),
        Object.keys(localStorage),
        location.hash,
        history.state,
        window.mien,
      ];
      return { opened, png, stored, first: first.get(), second: second.get(), untouched };
    },
    [readFileSync(fixture("group.png"), "base64"), BLOND],
  );
  expect(outcome).toMatchObject({
    opened: { faces: 2 },
    first: BLOND,
    second: outcome.untouched,
    stored: [[], [], [], "", null, undefined],
  });
  const exported = await pixelsOf(await sharp(Buffer.from(outcome.png, "base64")).resize(450).toBuffer());
  expect(difference(await blank.shownPixels(), exported).mean).toBeLessThan(2);

  const interrupted = await page.evaluate(async () => {
    const drawing = window.editors[0].set({ "illumination.side": 2 });
    window.editors[0].dispose();
    return [await drawing.catch(() => "rejected"), (await window.editors[1].exportImage()).type];
  });
  expect(interrupted).toEqual(["rejected", "image/png"]);
  await page.evaluate(() => window.editors[1].dispose());
  await expect.poll(() => page.workers().length).toBe(0);
});
