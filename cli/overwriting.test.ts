import * as fs from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { filesIn } from "../e2e/support/command";
import { writeXmp } from "../src/image/provenance";
import { convertAll } from "./convert";
import { planJobs } from "./outputs";
import { isMadeByMien } from "./overwriting";

vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  return { ...real, writeFile: vi.fn(real.writeFile) };
});

const MARK = writeXmp();
let home, said;
const at = (name) => join(home, name);

beforeEach(() => {
  [home, said] = [fs.mkdtempSync(join(tmpdir(), "mien-")), ""];
  vi.spyOn(process.stderr, "write").mockImplementation((text) => (said += text.replaceAll(`${home}/`, "")));
});
afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = 0;
  fs.rmSync(home, { recursive: true });
});

function put(files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }
}

/** Each file's text, with "+" for each time that it was edited. */
const held = (folder = "") =>
  Object.fromEntries(
    Object.entries(filesIn(at(folder))).map(([name, content]) => [name, String(content).replaceAll(MARK, "+")]),
  );

/** The command's own planning and writing, around an edit that only appends Mien's mark. */
async function run(paths, out, { extension, stopAfter = Infinity, ...options } = {}) {
  const pool = { concurrency: 1, closed: false };
  const plan = await planJobs(paths.map(at), at(out), (own) => extension ?? own);
  return convertAll(pool, plan, { out: at(out), ...options }, async (file, output) => {
    if ((pool.closed = stopAfter-- <= 0)) throw new Error("Interrupted");
    return [[output, new Blob([file, MARK])]];
  });
}

test("--overwrite replaces an earlier result, but not an original that is no input of this run", async () => {
  put({ "sub/a.jpg": "a", "sub/b.jpg": "b", "sub/best/a.jpg": "best", "sub/best/b.jpg": `old${MARK}` });
  await run(["sub"], "sub/best", { overwrite: true });
  expect(held("sub/best")).toEqual({ "a.jpg": "best", "b.jpg": "b+" });
  expect([process.exitCode, said]).toEqual([1, expect.stringContaining("sub/best/a.jpg exists already, and is not")]);
});

test.each([
  ["hard link", fs.linkSync],
  ["link", fs.symlinkSync],
])("an input that Mien made is not replaced through a %s", async (_, link) => {
  put({ "out/a.jpg": `a${MARK}`, "in/b.jpg": "b" });
  link(at("out/a.jpg"), at("in/a.jpg"));
  await run(["in"], "out", { overwrite: true });
  expect(held("out")).toEqual({ "a.jpg": "a+", "b.jpg": "b+" });
  expect(said).toContain("out/a.jpg is one of the photos given");
});

test("a link where a result goes is left alone, even one that leads nowhere", async () => {
  put({ "in/a.jpg": "a", "out/other.txt": "" });
  fs.symlinkSync(at("unplugged/a.jpg"), at("out/a.jpg"));
  await run(["in"], "out", { overwrite: true });
  expect([fs.readlinkSync(at("out/a.jpg")), process.exitCode]).toEqual([at("unplugged/a.jpg"), 1]);
});

test.each([
  ["in", undefined, { "a-mien.jpg": "a+", "b-mien.PNG": "b+", "c/b-mien.jpg": "c+" }],
  ["alias", undefined, { "a-mien.jpg": "a+", "b-mien.PNG": "b+", "c/b-mien.jpg": "c+" }],
  ["in", ".png", { "a.png": "a+", "b-mien.png": "b+", "c/b.png": "c+" }],
])("in place (%s, %s), a run resumes, and keeps each photo and edits it once", async (out, extension, results) => {
  const photos = { "a.jpg": "a", "b.PNG": "b", "c/b.jpg": "c" };
  put(Object.fromEntries(Object.entries(photos).map(([name, content]) => [`in/${name}`, content])));
  fs.symlinkSync(at("in"), at("alias"));
  await expect(run(["in"], out, { extension, overwrite: true, stopAfter: 2 })).rejects.toThrow("Interrupted");
  expect((await run(["in"], out, { extension, skipExisting: true })).made).toBe(1);
  expect((await run(["in"], out, { extension, overwrite: true })).made).toBe(3);
  expect([held("in"), process.exitCode || 0]).toEqual([{ ...photos, ...results }, 0]);
});

test("a result that a wildcard names is neither edited again nor replaced", async () => {
  put({ "a.jpg": "a", "a-mien.jpg": `old${MARK}` });
  await run(["a.jpg", "a-mien.jpg"], "", { overwrite: true });
  expect(held()).toEqual({ "a.jpg": "a", "a-mien.jpg": "old+" });
  expect(said).toMatch(/Skipped Mien's own results.*: a-mien.jpg/);
});

test("--skip-existing says when what exists is no result", async () => {
  put({ "in/a.jpg": "a", "out/a.jpg": "mine" });
  await run(["in"], "out", { skipExisting: true });
  expect([held("out"), said]).toEqual([{ "a.jpg": "mine" }, expect.stringContaining("is not a result of Mien's")]);
});

test("a full disk stops the run, names the result, and leaves no part of it", async () => {
  put({ "in/a.jpg": "a", "in/b.jpg": "b" });
  writeFile.mockImplementationOnce(async (path) => {
    fs.writeFileSync(path, "half");
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  });
  await expect(run(["in"], "out")).rejects.toThrow(`Could not write ${at("out/a.jpg")}. The disk is full.`);
  expect(held("out")).toEqual({});
});

test("a folder gives every type that opens, and the rest is named in a few lines", async () => {
  const photos = ["a.HIF", "b.tif", "c.bmp", "d.jxl", "e.gif", "f.jpe"];
  const others = Array.from({ length: 40 }, (_, i) => [`clip${i}.MOV`, `note.x${i}`]).flat();
  put(Object.fromEntries([...photos, ...others, ".old/g.jpg", "._a.jpg"].map((name) => [`in/${name}`, ""])));
  put({ "elsewhere/h.jpg": "" });
  fs.symlinkSync(at("elsewhere"), at("in/trip.jpg"));
  const { jobs } = await planJobs([at("in")], at("out"), (own) => own);
  expect(jobs.map(({ input }) => input)).toEqual(photos.map((name) => at(`in/${name}`)));
  expect(said).toContain("Skipped linked folders: in/trip.jpg\n");
  expect(said).toContain("Skipped hidden files and folders: in/.old\n");
  expect(said).toMatch(/Skipped .mov files: in\/clip0.MOV, .* and 35 more\n/);
  expect(said.trim().split("\n")).toHaveLength(11);
});

test("an export of version 0.1.0 is Mien's, until another program saves it", async () => {
  const released =
    '<?xpacket begin="\uFEFF" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" xmp:CreatorTool="Mien" Iptc4xmpExt:DigitalSourceType=';
  put({ "a.webp": "x".repeat(1e6) + released, "b.jpg": released.replace("meta/", 'meta/" x:xmptk="XMP Core') });
  expect([await isMadeByMien(at("a.webp")), await isMadeByMien(at("b.jpg"))]).toEqual([true, false]);
});
