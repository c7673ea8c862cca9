import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { difference, expect, fixture, pixelsOf, test } from "./support/editor";

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

/** A bare file server for dist/, under a sub-path. `rewrite` may change what a file holds. */
async function host(rewrite = (_path, bytes) => bytes) {
  const server = createServer(({ url }, response) => {
    const path = url
      .replace(/\/$/, "/index.html")
      .replace(/^\/some\/where\//, "dist/")
      .split("?")[0];
    if (!path.startsWith("dist/") || !existsSync(path))
      return response.writeHead(404, { "Content-Type": TYPES.html }).end("Not found");
    response
      .writeHead(200, { "Content-Type": TYPES[path.split(".").pop()] ?? "application/octet-stream" })
      .end(rewrite(path, readFileSync(path)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}/some/where/` };
}

test("the build works from a plain file server under a sub-path, and shows a face before any script", async ({
  blank: editor,
  page,
  context,
}) => {
  const { server, url } = await host();
  await context.route("**/*.js", (route) => route.abort());
  await page.goto(url);
  expect(await page.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(256);
  expect(
    await page.evaluate(() =>
      performance.getEntries().reduce((total, entry) => total + (entry.decodedBodySize ?? 0), 0),
    ),
  ).toBeLessThan(300_000);
  await context.unrouteAll();

  await editor.visit(url);
  await editor.openPhoto(fixture("group.png"));
  expect(difference(await editor.exportPixels(), await pixelsOf(fixture("group.png"))).max).toBe(0);
  expect(await editor.call("link")).toContain(`${url}#v2-`);
  server.close();
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("an update takes over whole, and only once no tab runs the old release", async ({
    blank: editor,
    page,
    context,
  }) => {
    let released = false;
    const { server, url } = await host((path, bytes) => {
      if (!released) return bytes;
      if (path.endsWith("sw.js")) return String(bytes).replaceAll('revision:"', 'revision:"new');
      return path.endsWith("index.html")
        ? String(bytes).replace("<title>", "<title>New ")
        : path.endsWith("model.json")
          ? `${bytes}  `
          : bytes;
    });
    const release = (tab) =>
      tab.evaluate(async () => [
        document.title.startsWith("New"),
        (await (await fetch("models/model.json")).text()).endsWith("  "),
      ]);
    await editor.visit(url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    // Outside the service worker's scope, so that watching it does not hold the old release.
    const watcher = await context.newPage();
    await watcher.goto(new URL("/", url).href);
    const registration = await watcher.evaluateHandle((url) => navigator.serviceWorker.getRegistration(url), url);
    const waiting = () => registration.evaluate(({ waiting }) => waiting !== null);

    released = true;
    await registration.evaluate((registration) => registration.update());
    await expect.poll(waiting).toBe(true);
    const other = await context.newPage();
    await other.goto(url);
    await expect(other.getByText("A new version is ready")).toBeVisible();
    await other.close();
    expect([await waiting(), await release(page)]).toEqual([true, [false, false]]);

    await page.close();
    await expect.poll(waiting).toBe(false);
    await watcher.goto(url);
    expect(await release(watcher)).toEqual([true, true]);
    server.close();
  });
});
