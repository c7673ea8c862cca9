import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { dirname } from "node:path";
import sharp from "sharp";
import { filesIn, mien, whileServing } from "./support/command";
import { BLOND, difference, expect, fixture, pixelsOf, test } from "./support/editor";
import { GROUP } from "./support/setup";

function scratch(name) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

const sets = (values) => Object.entries(values).flatMap(([id, value]) => ["--set", `${id}=${value}`]);

test("gives help and its version, and exits with 2 when it is used wrongly", async () => {
  expect(await mien(["--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("dataset") });
  expect((await mien(["--version"])).stdout.trim()).toBe(JSON.parse(readFileSync("package.json")).version);
  const [out, photo] = [["--out", scratch("out")], fixture("portrait.png")];
  const notes = scratch("notes.html");
  writeFileSync(notes, "mine");
  for (const [args, message] of [
    [["paint"], "paint"],
    [["edit", photo], "--out"],
    [["edit", photo, ...out, "--set", "pose.yaw="], "not a number"],
    [["edit", photo, ...out, "--set", "pose.jaw=1"], "pose.yaw, pose.pitch"],
    [["edit", photo, ...out, "--link", "#v1-cut"], "damaged"],
    [["dataset", "--identities", "2", "--per-identity", "1", "--shard", "0/2", ...out], "1/8"],
    [["report", test.info().outputPath()], "not a data set"],
    [["report", "test", "--out", test.info().outputPath(), "--overwrite"], "is a folder"],
    [["report", "test", "--out", notes, "--overwrite"], "is not an earlier report"],
    [["report", "test", "--out", "package.json/report.html"], "package.json: This is not a folder"],
  ]) {
    expect(await mien(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  const env = { ...process.env, MIEN_BROWSER: scratch("absent") };
  expect(await mien(["edit", photo, ...out], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Could not start the browser"),
  });
});

test("serves only its own files, and says so when the port is taken", () =>
  whileServing(async (url) => {
    const { hostname, port } = new URL(url);
    // Unlike fetch, this sends the path as it is written.
    const status = (path) =>
      new Promise((resolve) => get({ hostname, port, path }, (response) => resolve(response.resume().statusCode)));
    expect(await status("/models/NOTICE.txt")).toBe(200);
    for (const path of ["/../package.json", "/%2e%2e/package.json", "/..%5cpackage.json", "/models/", "/%"])
      expect(await status(path), path).toBe(404);
    expect(await mien(["--no-open", "--port", port])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`Port ${port} is taken`),
    });
  }));

test("edits exactly as the editor does, from a link, a preset, --set and --look-at-camera", async ({ editor }) => {
  const preset = scratch("presets.json");
  const presets = [{ name: "Bright", differences: { "picture.exposure": 0.25, "hair_color.melanin": 1 } }];
  writeFileSync(preset, JSON.stringify({ mien: "presets", format: 1, presets }));
  await editor.set({ "pose.roll": 0.1 });
  const link = await editor.call("link");
  const options = ["--link", link, "--preset", preset, ...sets(BLOND), "--backend", await editor.call("backend")];
  const edited = mien(["edit", fixture("cutout.png"), ...options, "--look-at-camera", "--out", scratch("out")]);
  await editor.openPhoto(fixture("cutout.png"));
  await editor.call("applyLink", link);
  await editor.set({ ...BLOND, "picture.exposure": 0.25 });
  await editor.call("lookAtCamera");
  expect(await edited).toMatchObject({ code: 0, stdout: expect.stringMatching(/images a second.*frames a second/) });
  expect((await edited).stderr).toContain('"hair_color.melanin" is not a parameter');
  expect(difference(await pixelsOf(scratch("out/cutout.png")), await editor.exportPixels()).max).toBe(0);
});

test("edits the chosen face of many photos, names bad files, and overwrites only when asked", async () => {
  for (const name of ["in/a/group.png", "in/b/GROUP.png"]) copyFileSync(fixture("group.png"), scratch(name));
  await sharp(fixture("group.png")).toFile(scratch("in/camera.jpg"));
  copyFileSync(fixture("empty.png"), scratch("in/nobody.png"));
  writeFileSync(scratch("in/\x1b[2Jcut.png"), "not a picture");
  writeFileSync(scratch("out/nobody.png"), "mine");
  const inputs = ["b/GROUP.png", "\x1b[2Jcut.png", "absent.png", "nobody.png", "camera.jpg", "a/group.png"];
  const edit = (names, ...more) =>
    mien(["edit", ...names.map((name) => scratch(`in/${name}`)), ...sets(BLOND), "--out", scratch("out"), ...more]);

  const { code, stderr } = await edit(inputs, "--face", "1");
  expect(code).toBe(1);
  for (const line of [
    /\\u001b\[2Jcut.png: .*not an image/,
    /absent.png: There is no such/,
    /nobody.png exists already/,
  ])
    expect(stderr).toMatch(line);
  expect(stderr).not.toContain("\x1b");
  const files = filesIn(scratch("out"));
  expect(Object.keys(files)).toEqual(["GROUP-2.png", "camera.jpg", "group.png", "nobody.png"]);
  expect(files["GROUP-2.png"].equals(files["group.png"])).toBe(true);
  expect((await sharp(files["camera.jpg"]).metadata()).format).toBe("jpeg");
  const [before, after] = await Promise.all([fixture("group.png"), files["group.png"]].map(pixelsOf));
  const [first, second] = GROUP.map(([x, y, side]) => difference(before, after, { x, y, width: side, height: side }));
  expect(first.max).toBe(0);
  expect(second.mean).toBeGreaterThan(2);

  expect(await edit(["camera.jpg"], "--skip-existing", "--set", "pose.yaw=20")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("pose.yaw=20 is clipped to its range, -1 to 1"),
  });
  expect(filesIn(scratch("out"))).toEqual(files);
  copyFileSync(fixture("empty.png"), scratch("in/wall.png"));
  const again = await edit(["a/group.png", "nobody.png", "wall.png"], "--overwrite", "--face", "all", "--jobs", "1");
  expect(again.stderr).toContain("wall.png: No face was found");
  expect(again.stderr).toContain("nobody.png exists already, and is not a result of Mien's");
  const both = await pixelsOf(scratch("out/group.png"));
  expect(difference(before, both, { width: GROUP[1][0] }).mean).toBeGreaterThan(2);
  expect(difference(after, both, { x: GROUP[1][0] }).max).toBe(0);
  expect(readFileSync(scratch("out/nobody.png"), "utf8")).toBe("mine");
});

test("aligns the photos in a folder, keeping its layout", async () => {
  const face = "test/golden/face0.png";
  const padded = await sharp(face).extend({ top: 90, bottom: 40, left: 30, right: 120 }).toBuffer();
  await sharp(padded).rotate(20).toFile(scratch("in/trip/tilted.webp"));
  writeFileSync(scratch("in/notes.txt"), "not a photo");
  expect(await mien(["align", scratch("in"), "--out", scratch("out"), "--size", "128"])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Skipped .txt files: .*notes.txt/),
  });
  const files = filesIn(scratch("out"));
  expect(Object.keys(files)).toEqual(["trip/tilted.png"]);
  const expected = await pixelsOf(await sharp(face).resize(128).toBuffer());
  const middle = { x: 24, y: 24, width: 80, height: 80 };
  expect(difference(await pixelsOf(files["trip/tilted.png"]), expected, middle).mean).toBeLessThan(10);
});

test("aligns every face of a photo, and finishes one that was cut short", async () => {
  const align = (...more) => mien(["align", fixture("group.png"), "--out", scratch("out"), "--face", "all", ...more]);
  expect(await align()).toMatchObject({ code: 0, stdout: expect.stringContaining("Wrote 2 images") });
  const files = filesIn(scratch("out"));
  expect(Object.keys(files)).toEqual(["group.face0.png", "group.face1.png"]);
  expect(difference(...(await Promise.all(Object.values(files).map(pixelsOf)))).mean).toBeGreaterThan(10);
  rmSync(scratch("out/group.face0.png"));
  writeFileSync(scratch("out/group.face1.png"), "mine");
  expect((await align("--skip-existing")).code).toBe(0);
  expect(filesIn(scratch("out"))).toEqual({ ...files, "group.face1.png": Buffer.from("mine") });
});

test("aligning in place keeps the photo, and running again replaces only its crop", async () => {
  copyFileSync(fixture("portrait.png"), scratch("in/p.png"));
  for (const size of [64, 32]) {
    const args = ["align", ".", "--out", ".", "--overwrite", "--size", String(size), "--jobs", "1"];
    expect((await mien(args, { cwd: scratch("in") })).code).toBe(0);
    const files = filesIn(scratch("in"));
    expect(Object.keys(files)).toEqual(["p-mien.png", "p.png"]);
    expect(files["p.png"].equals(readFileSync(fixture("portrait.png")))).toBe(true);
    expect((await pixelsOf(files["p-mien.png"])).width).toBe(size);
  }
});
