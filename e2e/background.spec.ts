import { expect, fixture, test } from "./support/editor";

test("a photo's background takes a colour or is cut out, on screen, in the export and after a reload", async ({
  editor,
  page,
}) => {
  const corner = async (pixels) => [...(await pixels).data.subarray(0, 4)];
  await editor.openPhoto(fixture("portrait.png"));
  await page.getByLabel("Any background colour").fill("#20c040");
  await editor.settle();
  expect(await corner(editor.shownPixels())).toEqual([0x20, 0xc0, 0x40, 255]);
  await editor.slider("Background blur").press("End");
  await expect(page.getByText("The background is a plain colour")).toBeVisible();

  await editor.button("No background").click();
  await editor.settle();
  await editor.reload();
  await expect(editor.button("No background")).toHaveAttribute("aria-pressed", "true");
  expect(await corner(editor.exportPixels())).toEqual([0, 0, 0, 0]);
});
