import { readFileSync } from "node:fs";
import CRC32 from "crc-32";
import { mapValues, omit, omitBy } from "es-toolkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gan } from "../../bench/latent-gan";
import { readJson, readModel } from "../../bench/node";
import { largestGap } from "../../test/numbers";
import { editLatent } from "../confignet/edit-latent";
import { parseManifest } from "../confignet/manifest";
import { sampleFace } from "../confignet/new-face";
import { parametersOf } from "../edits/catalogue";
import { createPlan } from "../networks/plan";
import { readLink, writeLink } from "./link";
import { choosePreset, mergePresets, readPresetFile, readPresets, writePresets } from "./presets";
import { fromRecord, toRecord } from "./saved-work";
import { changesOfLink, workOfLink } from "./sharing";
import { withChanges } from "./values";
import { changedOf, createFace, createWork, selectedFace, thetaOf } from "./work";

const model = readModel();
const parameters = [...parametersOf(model).values()];
const face = createFace(model, readJson("public/models/examples.json")[0]);
const FUZZ = { seed: 1, numRuns: Number(process.env.MIEN_FUZZ_RUNS ?? 1000) };
const LONG = 3_600_000;

const anyDifferences = fc
  .subarray(parameters)
  .chain((chosen) =>
    fc.record(
      Object.fromEntries(
        chosen.map(({ id, min, max }) => [
          id,
          fc.integer({ min: 1, max: 1000 }).map((n) => min + ((max - min) * n) / 1000.5 - face.start[id]),
        ]),
      ),
    ),
  );

/** A parser either refuses with a message of ours, or returns only finite numbers. */
function expectSafe(parse) {
  let result;
  try {
    result = parse();
  } catch (error) {
    if (error.constructor !== Error) throw error;
    return;
  }
  JSON.stringify(result, (key, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${key} is ${value}`);
    return value;
  });
}

/** A valid document with one value, anywhere in it, replaced or removed. */
function mutated(valid) {
  const odd = fc.oneof(
    fc.constantFrom(undefined, NaN, Infinity, -1, 0, 1e308, 0.5, "", "__proto__", null, [], {}),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const replace = (node, [step, ...rest], value) => {
    const keys = node && typeof node === "object" ? Object.keys(node) : [];
    if (step === undefined || !keys.length) return value;
    const key = keys[step % keys.length];
    return Object.assign(Array.isArray(node) ? [...node] : { ...node }, { [key]: replace(node[key], rest, value) });
  };
  return fc
    .tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 7 }), odd)
    .map(([path, value]) => replace(valid, path, value));
}

describe("links", () => {
  const link = writeLink(model, {
    origin: face.origin,
    personal: false,
    changes: { differences: { "pose.yaw": 0.2 }, targets: { "hair_colour.melanin": "hair_colour.black" } },
  });

  test("hold any edit in under 1,000 characters, or 900 with the parameters of 0.1.0, and give it back", () => {
    const isNew = (id) => /^(hair_dye|lipstick|teeth|backdrop)\./.test(id);
    const everything = Object.fromEntries(parameters.map(({ id }) => [id, 0.123]));
    const property = fc.property(anyDifferences, fc.boolean(), (differences, personal) => {
      const fragment = writeLink(model, { origin: face.origin, personal, changes: { differences, targets: {} } });
      const read = readLink(model, fragment);
      expect(fragment.length).toBeLessThan(Object.keys(differences).some(isNew) ? 1000 : 900);
      expect([read.origin, read.personal]).toEqual([face.origin, personal]);
      for (const { id, min, max } of parameters)
        expect(Math.abs((read.changes.differences[id] ?? 0) - (differences[id] ?? 0))).toBeLessThan((max - min) / 8000);
    });
    fc.assert(property, {
      seed: 1,
      examples: [everything, omitBy(everything, (_, id) => isNew(id))].map((each) => [each, false]),
    });
  });

  test.each([".", ",", ")", "!?", "%22", "%3E", "*", "_", "\u2026", "%29."])("survive a trailing %s", (tail) => {
    expect(readLink(model, link + tail)).toEqual(readLink(model, link));
  });

  test("survive a mail program's line breaks", () => {
    expect(readLink(model, link.replace(/(.{70})/g, "$1%0D%0A"))).toEqual(readLink(model, link));
  });

  test("say when they are damaged, cut short or newer", () => {
    for (let at = 3; at < link.length; at++) {
      expect(() => readLink(model, link.slice(0, at))).toThrow(/damaged/);
      expect(() => readLink(model, link.slice(0, at) + (link[at] === "a" ? "b" : "a") + link.slice(at + 1))).toThrow(
        /damaged/,
      );
    }
    expect(() => readLink(model, link.replace("v2", "v3"))).toThrow(/newer/);
  });

  test("survive fuzzing, behind a valid checksum too", { timeout: LONG }, () => {
    const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const signed = (text) =>
      text + [4, 3, 2, 1, 0].map((place) => DIGITS[Math.floor((CRC32.str(text) >>> 0) / 62 ** place) % 62]).join("");
    const body = link.slice(0, -5);
    expect(signed(body)).toBe(link);
    const spliced = fc.tuple(
      fc.integer({ min: 12, max: body.length }),
      fc.nat(500),
      fc.string({ unit: fc.constantFrom(...DIGITS) }),
    );
    const fragments = fc.oneof(
      fc.string({ unit: "binary" }),
      spliced.map(([at, cut, text]) => signed(body.slice(0, at) + text + body.slice(at + cut))),
    );
    fc.assert(
      fc.property(fragments, (fragment) => expectSafe(() => readLink(model, fragment))),
      FUZZ,
    );
  });
});

describe("presets", () => {
  const presets = [{ name: "<b>Zoë</b>", targets: { "pose.pitch": "high" }, differences: { "pose.yaw": 0.1 } }];

  test("are found by name, however its accents are encoded", () => {
    expect(choosePreset(presets, presets[0].name.normalize("NFD"))).toBe(presets[0]);
  });

  test("come back from a file, with a byte-order mark or Windows line ends too", async () => {
    expect(await readPresetFile(new Blob([`\uFEFF${writePresets(presets).replaceAll("\n", "\r\n")}`]))).toEqual(
      presets,
    );
  });

  test("never hold who the person is", () => {
    expect(
      readPresets(
        writePresets([{ name: "a", targets: {}, differences: { "identity.identity1": 1, "head_shape.shape1": 1 } }]),
      )[0].differences,
    ).toEqual({});
  });

  test("are the same with their keys in another order", () => {
    const [a, b] = [
      { "pose.yaw": 0.1, "pose.roll": 0.2 },
      { "pose.roll": 0.2, "pose.yaw": 0.1 },
    ];
    expect(mergePresets([{ name: "a", differences: a }], [{ name: "a", differences: b }])).toHaveLength(1);
  });

  test("name what is wrong with a file that was edited by hand", () => {
    const text = writePresets(presets);
    expect(() => readPresets(text.replace("0.1", "0.1,"))).toThrow(/Invalid JSON.*position \d+/);
    expect(() => readPresets(text.replace('"format": 2', '"format": "2"'))).toThrow(/damaged at "format"/);
  });

  test("never replace one another", () => {
    const other = { name: presets[0].name, differences: {} };
    expect(mergePresets(presets, [...presets, other]).map(({ name }) => name)).toEqual([
      "<b>Zoë</b>",
      "<b>Zoë</b> (2)",
    ]);
  });

  test("are not doubled by importing a file again, even where a name was taken", () => {
    const other = [{ name: presets[0].name, targets: {}, differences: {} }];
    expect(mergePresets(mergePresets(presets, other), other)).toHaveLength(2);
  });

  test("survive fuzzing", { timeout: LONG }, () => {
    const texts = fc.oneof(
      fc.string(),
      mutated(JSON.parse(writePresets(presets))).map((json) => JSON.stringify(json)),
    );
    fc.assert(
      fc.property(texts, (text) => expectSafe(() => readPresets(text))),
      FUZZ,
    );
  });
});

// These files stand for what users have stored. Add to them; never change them.
describe("format 1, as released", () => {
  const record = readJson("test/formats/work-1.json");
  const files = new Map(record.files.map((key) => [key, new Blob([key])]));

  test("opens links with the same latent and the same θ", () => {
    for (const { fragment, differences, personal, z } of readJson("test/formats/links-1.json")) {
      const link = readLink(model, fragment);
      expect([link.personal, Object.keys(link.changes.differences).sort()]).toEqual([
        personal,
        Object.keys(differences).sort(),
      ]);
      for (const [id, value] of Object.entries(differences)) expect(link.changes.differences[id]).toBeCloseTo(value, 3);
      if (!z) continue;
      const { origin, start } = createFace(model, link.origin);
      const changed = Object.fromEntries(
        Object.entries(link.changes.differences).map(([id, value]) => [id, start[id] + value]),
      );
      expect(largestGap(editLatent(model.encoders, origin, start, changed).z, z)).toBeLessThan(2e-3);
    }
  });

  test("opens presets", () => {
    expect(readPresets(readFileSync("test/formats/presets-1.json", "utf8"))).toEqual([
      { name: "Blond, turned", targets: {}, differences: { "pose.yaw": 0.2, "hair_colour.melanin": -0.4 } },
    ]);
  });

  test("opens saved work whole", () => {
    const work = fromRecord(model, record, files);
    expect(changedOf(work)).toEqual({ "pose.yaw": 0.2, "picture.exposure": 0.5 });
    expect(selectedFace(work).refinement.data.size).toBeGreaterThan(0);
    expect(toRecord(model, work).record).toMatchObject(omit(record, ["id", "savedAt", "files"]));
  });

  test("opens the links and presets that a build of that release wrote, with the values that it showed", () => {
    const { links, editsOnly, preset } = readJson("test/formats/cc2dc2b/expected.json");
    const expectValues = (work, values) =>
      expect(thetaOf(work)).toMatchObject(mapValues(values, (value) => expect.closeTo(value, 3)));
    for (const { fragment, values } of links) {
      const link = readLink(model, fragment);
      expectValues(workOfLink(model, link.origin, link, ""), values);
    }
    const receiver = createWork("", createFace(model, sampleFace(gan, model.manifest, editsOnly.seed)));
    expectValues(receiver, editsOnly.start);
    expectValues(
      withChanges(model, receiver, changesOfLink(model, readLink(model, editsOnly.fragment))),
      editsOnly.values,
    );
    const [stored] = readPresets(readJson("test/formats/cc2dc2b/database.json").presets);
    expectValues(withChanges(model, receiver, stored), preset.values);
  });

  test("gives a parameter that saved work lacks its default, and refuses to drop a newer release's edit", () => {
    const withFace = (change) => ({ ...record, faces: record.faces.map((face) => ({ ...face, ...change(face) })) });
    const older = fromRecord(
      model,
      withFace(({ start }) => ({ start: omit(start, ["picture.warmth"]) })),
      files,
    );
    expect(thetaOf(older)).toEqual(thetaOf(fromRecord(model, record, files)));
    expect(() =>
      fromRecord(
        model,
        withFace(() => ({ changed: { "later.edit": 1 } })),
        files,
      ),
    ).toThrow(/newer version/);
  });

  test("saved work survives fuzzing", { timeout: LONG }, () => {
    fc.assert(
      fc.property(mutated(record), (stored) => expectSafe(() => fromRecord(model, stored, files))),
      FUZZ,
    );
  });
});

test("the manifest survives fuzzing", { timeout: LONG }, () => {
  fc.assert(
    fc.property(mutated(readJson("public/models/model.json")), (json) =>
      expectSafe(() => createPlan(parseManifest(json))),
    ),
    FUZZ,
  );
});
