import { readFileSync } from "node:fs";
import { SHARED, difference, expect, pixelsOf, skipWithoutShared, test } from "./support/editor";

const photo = (name) => `${SHARED}/photos/${name}`;

skipWithoutShared();

test("finds the faces of real photos, and opens each format like its reference", async ({ editor }) => {
  test.slow();
  const rows = readFileSync(photo("photos.tsv"), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));
  for (const [name, , clear, trait] of rows) {
    if (clear === "0") {
      await expect(editor.openPhoto(photo(name)), name).rejects.toThrow(/No face/);
      continue;
    }
    const { faces } = await editor.openPhoto(photo(name));
    expect(faces, name).toBeLessThanOrEqual(Number(clear));
    expect(faces, name).toBeGreaterThanOrEqual(Math.ceil(0.9 * Number(clear)));
    const reference = /(?:must display like|JPEG of) (\S+\.jpg)/.exec(trait)?.[1];
    if (reference)
      expect(difference(await editor.exportPixels(), await pixelsOf(photo(reference))).mean, name).toBeLessThan(2);
  }
});

test("opens the files that cameras and phones mark in unusual ways, and finds small faces", async ({ editor }) => {
  const hard = (name) => `${SHARED}/hard/${name}`;
  const reference = await pixelsOf(photo("portrait-beard-outdoors.jpg"));
  for (const name of ["no-end-marker.jpg", "trailer-for-end-marker.jpg", "adobe-rgb-by-exif.jpg", "DSC0001.HIF"]) {
    await editor.openPhoto(hard(name));
    expect(difference(await editor.exportPixels(), reference).mean, name).toBeLessThan(3);
  }
  expect(await editor.openPhoto(hard("small-faces-large-photo.jpg"))).toEqual({ faces: 28 });
});
