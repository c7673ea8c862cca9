// The built page under load, through its script API: `npm run bench:load -- [--only start,sizes,tasks,crowd,memory]`.
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { findBrowser } from "../../cli/browser";
import { serve } from "../../cli/serve";
import type {} from "../../src/app/script-api";
import { range } from "../../src/base/maths";

const { values: options } = parseArgs({ options: { only: { type: "string" } } });
let photo: Buffer = Buffer.alloc(0);
const { url } = await serve("dist", 0, (request, response) => request.url === "/photo" && Boolean(response.end(photo)));

async function withPage(
  part: string,
  run: (tools: Awaited<ReturnType<typeof launch>>) => Promise<void>,
): Promise<void> {
  if (options.only && !options.only.split(",").includes(part)) return;
  const tools = await launch();
  await run(tools);
  await tools.browser.close();
}

async function launch() {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  const page = await browser.newPage({ serviceWorkers: "block" });
  const timed = async (work: Promise<unknown>): Promise<number> => {
    const began = performance.now();
    await work;
    return Math.round(performance.now() - began);
  };
  const firstVisitMs = await timed(page.goto(url).then(() => page.evaluate(() => window.mien.ready)));
  const devtools = await browser.newBrowserCDPSession();
  return {
    browser,
    page,
    timed,
    firstVisitMs,
    open: (file: Buffer) => (
      (photo = file),
      page.evaluate(async () => window.mien.openPhoto(await (await fetch("photo")).blob()))
    ),
    set: (values: Record<string, number>) => page.evaluate((values) => window.mien.set(values), values),
    /** Resident memory of the page's process, with its workers. */
    async megabytes(): Promise<number> {
      const ids = (await devtools.send("SystemInfo.getProcessInfo")).processInfo
        .filter(({ type }) => type === "renderer")
        .map(({ id }) => id);
      return Math.round(
        Math.max(
          ...String(execFileSync("ps", ["-o", "rss=", "-p", ids.join()]))
            .trim()
            .split(/\s+/)
            .map(Number),
        ) / 1024,
      );
    },
  };
}

/** A grainy 4:3 JPEG whose face is a third of its height. */
async function portrait(megapixels: number, index = 0): Promise<Buffer> {
  const height = Math.round(Math.sqrt(0.75e6 * megapixels));
  const face = await sharp(`test/golden/face${index % 3}.png`)
    .resize(height >> 1)
    .toBuffer();
  const ground = {
    width: Math.round(height / 0.75),
    height,
    channels: 3,
    background: "grey",
    noise: { type: "gaussian", mean: 120, sigma: 4 },
  } as const;
  return sharp({ create: ground })
    .composite([{ input: face }])
    .jpeg({ quality: 90 })
    .toBuffer();
}

await withPage("start", async ({ page, timed, firstVisitMs }) => {
  const secondVisitMs = await timed(page.reload().then(() => page.evaluate(() => window.mien.ready)));
  const linkMs = await page.evaluate(async () => {
    const began = performance.now();
    await window.mien.link();
    return Number((performance.now() - began).toFixed(1));
  });
  console.table({
    start: { firstVisitMs, secondVisitMs, linkMs, newFaceMs: await timed(page.evaluate(() => window.mien.newFace(1))) },
  });
});

for (const megapixels of [0.3, 5, 12, 25, 50]) {
  await withPage("sizes", async ({ page, timed, open, set, megabytes }) => {
    await page.getByRole("tab", { name: "All sliders" }).click();
    await open(await portrait(0.1));
    const file = await portrait(megapixels);
    const row: Record<string, number> = { megapixels, openMs: await timed(open(file)) };
    await set({ "pose.yaw": 0, "hair_colour.melanin": 0.2, "expression.jawOpen": 0.3 });
    for (const type of ["jpeg", "png"] as const)
      row[`${type}Ms`] = await timed(page.evaluate((type) => window.mien.exportImage(`image/${type}`), type));
    console.log(JSON.stringify({ ...row, megabytes: await megabytes() }));
  });
}

await withPage("tasks", async ({ page, open }) => {
  await page.evaluate(() =>
    new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => console.log(duration))).observe({
      type: "longtask",
    }),
  );
  let long: string[] = [];
  page.on("console", (message) => /^\d/.test(message.text()) && long.push(message.text()));
  const watch = async (what: string, work: () => Promise<unknown>): Promise<void> => {
    long = [];
    await work();
    console.log(`Main-thread tasks over 50 ms while ${what}: ${long.join(", ") || "none"}`);
  };
  const drag = async (name: string): Promise<void> => {
    const slider = page.getByRole("slider", { name, exact: true });
    await slider.hover();
    const { x = 0, y = 0, width = 0 } = (await slider.boundingBox()) ?? {};
    await page.mouse.down();
    for (const share of [0.9, 0.1]) await page.mouse.move(x + share * width, y + 10, { steps: 60 });
    await page.mouse.up();
  };
  const file = await portrait(12);
  await watch("dragging on a generated face", () => drag("Smile"));
  await watch("opening a photo", () => open(file));
  await watch("dragging on a photo", () => drag("Smile").then(() => drag("Turn")));
  await watch("refining", () => page.evaluate(() => window.mien.refine()));
});

await withPage("crowd", async ({ timed, open, megabytes }) => {
  const faces = await Promise.all(range(3).map((i) => sharp(`test/golden/face${i}.png`).toBuffer()));
  const places = range(200).map((i) => ({ input: faces[i % 3], left: 256 * (i % 20), top: 256 * Math.floor(i / 20) }));
  const opening = open(
    await sharp({ create: { width: 5120, height: 2560, channels: 3, background: "grey" } })
      .composite(places)
      .jpeg()
      .toBuffer(),
  );
  console.log(
    JSON.stringify({ of200: { ms: await timed(opening), ...(await opening), megabytes: await megabytes() } }),
  );
});

await withPage("memory", async ({ open, set, megabytes }) => {
  const [byFrames, byPhotos]: number[][] = [[], []];
  for (let frame = 1; frame <= 2000; frame++) {
    await set({ "hair_colour.melanin": (frame % 97) / 97 });
    if (frame % 250 === 0) byFrames.push(await megabytes());
  }
  console.log(`MB after every 250 frames: ${byFrames.join(", ")}`);
  const files = await Promise.all(range(3).map((index) => portrait(12, index)));
  for (let count = 1; count <= 20; count++) {
    await open(files[count % 3]);
    await set({ "pose.yaw": 0, "hair_colour.melanin": 0.2 });
    if (count % 2 === 0) byPhotos.push(await megabytes());
  }
  console.log(`MB after every 2 photos of 12 MP: ${byPhotos.join(", ")}`);
});
