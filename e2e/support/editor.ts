import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test as base, expect } from "@playwright/test";
import { readPixels as pixelsOf } from "../../bench/pixels";
import { FIXTURES } from "./setup";

export const fixture = (name) => `${FIXTURES}/${name}`;

export const SHARED = "../shared";
export const skipWithoutShared = () => base.skip(!existsSync(SHARED), `${SHARED} is absent`);

/** The largest and the mean difference in levels, over a rectangle or everywhere. */
export function difference(a, b, { x = 0, y = 0, width = a.width - x, height = a.height - y } = {}) {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  let [max, total] = [0, 0];
  for (let row = y; row < y + height; row++) {
    for (let at = 4 * (row * a.width + x), end = at + 4 * width; at < end; at++) {
      const gap = Math.abs(a.data[at] - b.data[at]);
      max = Math.max(max, gap);
      total += gap;
    }
  }
  return { max, mean: total / (3 * width * height) };
}

export const storedKeys = (page, database = "mien-2", store = "saved") =>
  page.evaluate(
    async ([database, store]) => {
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      return result((await result(indexedDB.open(database))).transaction(store).objectStore(store).getAllKeys());
    },
    [database, store],
  );

export const both = (shape, value) => ({ [`expression.${shape}Left`]: value, [`expression.${shape}Right`]: value });
export const BLOND = { "hair_colour.melanin": 0.15, "hair_colour.greyness": 0.45, "hair_colour.redness": 0.27 };

/** The script API of a page, from Node. */
export function drive(page) {
  const ready = () => page.evaluate(() => window.mien.ready);
  const editor = {
    page,
    visit: (url = "./") => page.goto(url).then(ready),
    reload: () => page.reload().then(ready),
    get: () => page.evaluate(() => window.mien.get()),
    set: (values) => page.evaluate((values) => window.mien.set(values), values),
    call: (method, ...args) => page.evaluate(([method, args]) => window.mien[method](...args), [method, args]),
    /** Waits for what the page's own controls started. */
    settle: () => editor.set({}),
    openPhoto: (file, name = typeof file === "string" ? basename(file) : "photo") =>
      page.evaluate(
        ([text, name]) => window.mien.openPhoto(new File([Uint8Array.fromBase64(text)], name)),
        [(typeof file === "string" ? readFileSync(file) : file).toString("base64"), name],
      ),
    exportFile: async (type) =>
      Buffer.from(
        await page.evaluate(
          async (type) => new Uint8Array(await (await window.mien.exportImage(type)).arrayBuffer()).toBase64(),
          type,
        ),
        "base64",
      ),
    exportPixels: async () => pixelsOf(await editor.exportFile()),
    /** What the stage's canvas holds. */
    shownPixels: async () =>
      pixelsOf(
        Buffer.from(
          (
            await page
              .locator("canvas")
              .first()
              .evaluate((canvas) => canvas.toDataURL())
          ).split(",")[1],
          "base64",
        ),
      ),
    /** Clicks a task's Cancel the moment that it shows, so that the task cannot finish first. */
    cancelAtOnce: (label) =>
      page.evaluate((label) => {
        new MutationObserver((_, observer) => {
          const button = document.querySelector(`progress[aria-label="${label}"] + button`);
          if (!button) return;
          observer.disconnect();
          button.click();
          window.cancelled = label;
        }).observe(document.body, { subtree: true, childList: true, attributes: true });
      }, label),
    button: (name) => page.getByRole("button", { name, exact: true }),
    slider: (name) => page.getByRole("slider", { name, exact: true }),
    tab: (name) => page.getByRole("tab", { name }).click(),
    alert: page.getByRole("alert"),
  };
  return editor;
}

/** `editor` is the open page; `blank` has not been opened yet. Neither may throw an uncaught error. */
export const test = base.extend({
  blank: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", ({ message }) => message.includes("on purpose") || errors.push(message));
    await use(drive(page));
    expect(errors).toEqual([]);
  },
  editor: async ({ blank }, use) => {
    await blank.visit();
    await use(blank);
  },
});

export { expect, pixelsOf };
