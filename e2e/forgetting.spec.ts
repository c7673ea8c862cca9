import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findBrowser } from "../cli/browser";
import { filesIn } from "./support/command";
import { BLOND, difference, drive, expect, fixture, pixelsOf, storedKeys, test } from "./support/editor";

const RELEASE = "test/formats/cc2dc2b";

async function forgetEverything(editor) {
  await editor.button("Recent").click();
  await editor.button("Forget everything").click();
  await editor.page.getByRole("button", { name: /^Yes/ }).click();
  await expect(editor.page.getByText("Nothing is saved.")).toBeVisible();
  await editor.page.keyboard.press("Escape");
}

async function openRecent(editor, name) {
  await editor.button("Recent").click();
  await editor.page.getByRole("dialog").getByRole("button", { name }).first().click();
}

test("what the first release stored opens whole, a refined face included", async ({ blank: editor, page }) => {
  await page.goto("icon.svg");
  await page.evaluate(
    async (text) => {
      const rows = JSON.parse(text, (key, value) => (key === "bytes" ? Uint8Array.fromBase64(value).buffer : value));
      const opening = indexedDB.open("mien");
      opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("saved");
        for (const [key, value] of Object.entries(rows)) store.put(value, key);
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
      opening.result.close();
    },
    readFileSync(`${RELEASE}/database.json`, "utf8"),
  );
  const [generated, photo] = JSON.parse(readFileSync(`${RELEASE}/expected.json`)).works;

  await editor.visit();
  for (const index of [1, 0]) {
    await editor.call("selectFace", index);
    expect(await editor.get()).toMatchObject(photo.faces[index]);
  }
  await editor.button("Show the generator’s picture").click();
  expect(difference(await editor.exportPixels(), await pixelsOf(`${RELEASE}/refined.png`)).max).toBeLessThanOrEqual(1);
  await editor.button("Export").click();
  await expect(page.getByRole("dialog")).toContainText("256 × 256 pixels");
  await editor.button("Show the photo").click();
  await expect(page.getByRole("dialog")).toContainText("520 × 280 pixels");
  await page.keyboard.press("Escape");

  await editor.button("Recent").click();
  await expect(page.getByRole("dialog").locator(".thumbnail img")).toHaveCount(2);
  await page.keyboard.press("Escape");
  await openRecent(editor, /^Example 4/);
  await expect.poll(editor.get).toMatchObject(generated.faces[0]);
  await editor.tab("Explore");
  await expect(editor.button("Blond, blue")).toBeVisible();
  await expect
    .poll(() => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)))
    .toEqual(["mien-2"]);
});

test("nothing of a forgotten photo can be read in the browser's profile, nor is it written back by another tab", async ({
  baseURL,
}) => {
  const profile = test.info().outputPath("profile");
  const context = await chromium.launchPersistentContext(profile, {
    baseURL,
    executablePath: findBrowser(),
    serviceWorkers: "block",
  });
  const [editor, other] = [drive(await context.newPage()), drive(await context.newPage())];
  await editor.visit();
  await editor.openPhoto(fixture("group.png"), "private-party.png");
  await editor.tab("Explore");
  await editor.button("Animate").click();
  await editor.button("Add this state").click();
  await expect(editor.button("Remove state 1").locator("img")).toBeVisible();
  await other.visit();
  await expect(other.button("Face 2 of 2")).toBeVisible();

  const keys = await editor.page.evaluate(async () => {
    const responses = await (await caches.open("mien-keys")).matchAll();
    return Promise.all(responses.map(async (response) => [...(await response.bytes())]));
  });
  const filesWith = (bytes) =>
    Object.entries(filesIn(`${profile}/Default`)).flatMap(([name, content]) => (content.includes(bytes) ? [name] : []));
  expect(keys.map((key) => filesWith(Buffer.from(key)).length)).toEqual([1, 1, 1]);

  await forgetEverything(editor);
  await expect(editor.button("Remove state 1")).toBeHidden();
  await expect(other.page.getByText("forgotten in another tab")).toBeVisible();
  await expect(other.button("Face 2 of 2")).toBeHidden();
  await other.settle();
  expect(await storedKeys(editor.page)).toEqual([]);
  await context.close();

  const photo = readFileSync(fixture("group.png")).subarray(5000, 5064);
  const secrets = [
    ...keys.map((key) => Buffer.from(key)),
    photo,
    Buffer.from("private-party"),
    Buffer.from("private-party", "utf16le"),
  ];
  expect(secrets.flatMap(filesWith)).toEqual([]);
  expect(filesWith(Buffer.from("JFIF")).filter((name) => name.startsWith("IndexedDB"))).toEqual([]);
});

test("a photo is stored once, Recent has no copies or blanks, and a work forgotten while it opens stays shut", async ({
  editor,
  page,
}) => {
  for (const edit of [{}, {}, BLOND, {}]) {
    await editor.openPhoto(fixture("group.png"));
    await editor.set(edit);
  }
  await editor.call("newFace", 1);
  const kinds = (await storedKeys(page)).map((key) => key.split("/")[0]);
  expect(kinds).toEqual(["file", "thumbnail", "thumbnail", "work", "work"]);

  const face = await editor.get();
  await openRecent(editor, /^group.png/);
  await forgetEverything(editor);
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(editor.button("Face 2 of 2")).toBeHidden();
  await editor.set({ "pose.yaw": face["pose.yaw"] + 0.1 });
  expect((await storedKeys(page)).map((key) => key.split("/")[0])).toContain("work");
});

test("the animation's states outlast a reload, stay in their photo, and a GIF does not cancel a video", async ({
  editor,
  page,
}) => {
  const showAnimate = () => editor.tab("Explore").then(() => editor.button("Animate").click());
  await editor.openPhoto(fixture("group.png"));
  await showAnimate();
  for (const count of [1, 2]) {
    await editor.button("Add this state").click();
    await expect(editor.button(`Remove state ${count}`).locator("img")).toBeVisible();
    await editor.set({ "pose.roll": 0.1 });
  }
  await editor.reload();
  await showAnimate();
  await editor.slider("Seconds between states").press("Home");
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  for (const name of ["Save video", "Save GIF"]) await editor.button(name).click();
  await expect.poll(() => downloads.length).toBe(2);
  const gif = await pixelsOf(await downloads.find((each) => each.suggestedFilename().endsWith("gif")).path());
  expect(gif.width / gif.height).toBeCloseTo(900 / 520, 1);
});
