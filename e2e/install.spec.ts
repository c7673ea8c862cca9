import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "vite";
import { serve } from "../cli/serve";
import { mien, whileServing } from "./support/command";
import { difference, expect, fixture, pixelsOf, test } from "./support/editor";

let home;

test.beforeAll(() => void (home = mkdtempSync(join(tmpdir(), "mien-"))));
test.afterAll(() => rmSync(home, { recursive: true }));

/** A project of a user's own, with the example from the docs. */
async function expectLibraryWorks(page) {
  const [, example] = /```js\n(import \{ createEditor[^]*?)```/.exec(readFileSync("docs/api.md", "utf8"));
  writeFileSync(
    join(home, "index.html"),
    '<canvas></canvas><input type="file"><img><script type="module" src="main.js"></script>',
  );
  writeFileSync(join(home, "main.js"), `${example}document.title = "ready";`);
  writeFileSync(
    join(home, "types.mts"),
    `import { type EditorState, createEditor } from "mien";
    const editor = await createEditor({ assets: "/" });
    editor.subscribe((state: EditorState) => state.values["pose.yaw"].toFixed());
    // @ts-expect-error A value is a number.
    await editor.set({ "pose.yaw": "left" });`,
  );
  execFileSync(resolve("node_modules/.bin/tsc"), ["--strict", "--noEmit", "--module", "nodenext", "types.mts"], {
    cwd: home,
  });
  cpSync(join(home, "node_modules/mien/dist"), join(home, "public/mien"), { recursive: true });
  await build({ root: home, configFile: false, logLevel: "error" });
  const { url, server } = await serve(join(home, "dist"), 0);
  await page.goto(url);
  await expect(page).toHaveTitle("ready");
  await page.locator("input").setInputFiles(fixture("group.png"));
  await expect.poll(() => page.locator("img").evaluate((image) => image.naturalWidth)).toBe(900);
  server.close();
}

test("the packed tarball installs elsewhere, serves the editor, edits a photo and is a library", async ({
  blank,
  page,
  request,
}) => {
  const npm = (cwd, ...args) => execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" }).trim();
  // The site is built already, and other tests are using it.
  const tarball = npm(".", "pack", "--ignore-scripts", "--pack-destination", home).split("\n").at(-1);
  writeFileSync(join(home, "package.json"), "{}");
  npm(home, "install", "--prefer-offline", "--no-audit", `./${tarball}`);
  const installed = { script: join(home, "node_modules/.bin/mien"), cwd: home };
  expect(readFileSync(installed.script, "utf8")).toMatch(/^#!\/usr\/bin\/env node\n/);

  await whileServing(async (url) => {
    await blank.visit(url);
    expect((await blank.exportPixels()).width).toBe(256);
    expect(await (await request.get(`${url}models/NOTICE.txt`)).text()).toContain("NON-COMMERCIAL");
    expect(await (await request.get(`${url}third-party-licences.txt`)).text()).toContain("@tensorflow/tfjs-core");
  }, installed);

  const photo = resolve(fixture("portrait.png"));
  expect((await mien(["edit", photo, "--set", "hair_colour.melanin=0.2", "--out", "out"], installed)).code).toBe(0);
  const [before, after] = await Promise.all([photo, join(home, "out/portrait.png")].map(pixelsOf));
  expect(difference(before, after).max).toBeGreaterThan(30);

  await expectLibraryWorks(page);
});
