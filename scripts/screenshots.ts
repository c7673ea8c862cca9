// Takes the pictures of the README and the guide from the built site: `npm run screenshots`.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { findBrowser } from "../cli/browser";
import { serve } from "../cli/serve";
import type {} from "../src/app/script-api";

const { url } = await serve("dist", 0);
const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage({
  viewport: { width: 1200, height: 760 },
  colorScheme: "dark",
  reducedMotion: "reduce",
  serviceWorkers: "block",
});
await page.goto(url);
await page.evaluate(() => window.mien.ready);

const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
const set = (values: Record<string, number>) => page.evaluate((values) => window.mien.set(values), values);
const exported = async () =>
  Buffer.from(
    await page.evaluate(async () => [...new Uint8Array(await (await window.mien.exportImage()).arrayBuffer())]),
  );

async function shoot(name: string): Promise<void> {
  await set({});
  await page.waitForFunction(
    () =>
      [...document.querySelectorAll("[data-ready=false]")].every(
        (box) => box.getBoundingClientRect().top > innerHeight,
      ),
    null,
    { timeout: 120_000 },
  );
  await sharp(await page.screenshot())
    .webp({ quality: 88 })
    .toFile(`docs/pictures/${name}.webp`);
}

await click("Example 3");
await page.waitForFunction(
  () => document.querySelector(".example[aria-pressed=true] img")?.getAttribute("alt") === "Example 3",
);
await click("Gentle");
await click("Auburn");
await page.evaluate(() => document.querySelector(".panel-body")?.scrollTo(0, 0));
await shoot("editor");

await page.getByRole("tab", { name: "Explore" }).click();
await click("Presets");
await click("Two-axis grid");
await page.mouse.move(420, 380);
await shoot("explore");

// A generated face that was enlarged to 512 px, opened as a photo and edited in place.
const portrait = [...readFileSync("test/composites/portrait.webp")];
await page.evaluate((bytes) => window.mien.openPhoto(new Blob([new Uint8Array(bytes)])), portrait);
await page.getByRole("tab", { name: "Simple" }).click();
const start = await page.evaluate(() => window.mien.get());
const edits = [
  () => click("Beaming"),
  () => set({ "eye_rotation.horizontal": start["eye_rotation.horizontal"] + 2 }),
  () => click("Serene").then(() => click("Blond")),
];
const tiles = [await exported()];
for (const edit of edits)
  tiles.push(
    await set(start)
      .then<unknown>(edit)
      .then(() => set({}))
      .then(exported),
  );
const heads = tiles.map((tile) => sharp(tile).extract({ left: 116, top: 130, width: 280, height: 350 }).toBuffer());
await sharp(await Promise.all(heads), { join: { across: tiles.length, shim: 6 } })
  .webp({ quality: 92 })
  .toFile("docs/pictures/before-after.webp");
await browser.close();
