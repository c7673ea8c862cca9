import { mapValues } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readJson, readModel } from "../../bench/node";
import { ofFactors } from "../confignet/parameters";
import { OWN_PARAMETERS, SECTIONS, listGroups } from "../edits/catalogue";
import { linkedDial } from "../edits/dials";
import { AT_TARGET, TARGET_NAMES, lookValues } from "../edits/targets";
import { hashOfName, readLink, writeLink } from "./link";
import { readPresets, writePresets } from "./presets";
import { fromRecord, toRecord } from "./saved-work";
import { changesOfLink, fragmentOf } from "./sharing";
import { changesOf, faceStateOf, leftOutWarnings, withChanges, withValues } from "./values";
import { changedOf, createFace, createWork, thetaOf } from "./work";

const model = readModel();
const PHOTO = { hash: "", meshes: [new Float32Array(3 * 478)], width: 1, height: 1, file: new Blob([]) };
const people = readJson("public/models/examples.json").map((example) =>
  createWork("", createFace(model, example), PHOTO),
);
const [sender, receiver] = [people[7], people[11]];
const looks = SECTIONS.flatMap((section) => section.looks?.list ?? []);
const lookNamed = (name) => looks.find((look) => look.name === name);
const BLACK = lookNamed("Black").values();

const withLook = (work, look) => withValues(model, work, lookValues(look, faceStateOf(model, work)), {});
const withDial = (work, dial, value) => withValues(model, work, dial.write(faceStateOf(model, work), value));
const sent = (work, withFace) => changesOfLink(model, readLink(model, fragmentOf(model, work, withFace)));
const expectValues = (work, values) =>
  expect(thetaOf(work)).toMatchObject(mapValues(values, (value) => expect.closeTo(value, 4)));

/** Every way in which edits reach another face. */
const ROUTES = {
  "an edits-only link": (work) => sent(work, false),
  "a link with the face": (work) => sent(work, true),
  "a preset": (work) => readPresets(writePresets([{ name: "a", ...changesOf(model, work) }]))[0],
  "a link from saved work": (work) => {
    const { record, files } = toRecord(model, work);
    return sent(fromRecord(model, JSON.parse(JSON.stringify(record)), files), false);
  },
};

test.each(Object.entries(ROUTES))(
  "through %s, a swatch arrives as that swatch, and with its adjustment",
  (_, route) => {
    const black = withLook(sender, lookNamed("Black"));
    expectValues(withChanges(model, receiver, route(black)), BLACK);
    const adjusted = mapValues(BLACK, (value) => value - 0.05);
    expectValues(withChanges(model, receiver, route(withValues(model, black, adjusted))), adjusted);
  },
);

test("a swatch is known by its values too, as in a script or in the first release's saved work", () => {
  expectValues(withChanges(model, receiver, sent(withValues(model, sender, BLACK))), BLACK);
});

test("any look gives the same link whoever sends it, and arrives as if chosen there", () => {
  const person = fc.constantFrom(...people);
  const property = fc.property(fc.constantFrom(...looks), person, person, (look, from, to) => {
    expect(fragmentOf(model, withLook(from, look))).toBe(fragmentOf(model, withLook(to, look)));
    expectValues(withChanges(model, to, sent(withLook(from, look))), thetaOf(withLook(to, look)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a slider at its end arrives at the receiver's end, and its link holds no number", () => {
  const sliders = listGroups(model).flatMap(({ sliders }) =>
    sliders.map(({ parameters }) =>
      linkedDial(
        "",
        parameters.map(({ id }) => id),
      ),
    ),
  );
  const dials = [
    ...SECTIONS.flatMap(({ dials = [] }) => dials),
    ...sliders.filter(({ ids }) => !/^(identity|head_shape)/.test(ids[0])),
  ];
  const toEnd = (work, dial, end) => withDial(work, dial, dial.range(faceStateOf(model, work))[end]);
  for (const [dial, end] of dials.flatMap((dial) => [
    [dial, 0],
    [dial, 1],
  ])) {
    const edited = toEnd(sender, dial, end);
    if (Math.abs(dial.read(thetaOf(edited)) - dial.read(thetaOf(sender))) < AT_TARGET) continue;
    expect(sent(edited).differences, dial.ids[0]).toEqual({});
    expect(dial.read(thetaOf(withChanges(model, receiver, sent(edited)))), dial.ids[0]).toBeCloseTo(
      dial.read(thetaOf(toEnd(receiver, dial, end))),
      4,
    );
  }
});

test("a slider moved part of the way is a difference, even after touching its end or a reset", () => {
  const darkness = linkedDial("", ["hair_colour.melanin"]);
  const start = thetaOf(sender);
  const atEnd = withDial(sender, darkness, 1);
  const reset = withValues(model, withLook(sender, lookNamed("Black")), ofFactors(start, "hair_colour"));
  for (const before of [sender, atEnd, reset])
    expect(sent(withDial(before, darkness, darkness.read(start) - 0.1))).toEqual({
      targets: {},
      differences: { "hair_colour.melanin": expect.closeTo(-0.1, 5) },
    });
});

test("what a newer release added to a link is named, and the rest is applied", () => {
  const changes = { targets: { "hair_colour.melanin": "hair_colour.teal" }, differences: { "pose.yaw": 0.1 } };
  const read = readLink(model, writeLink(model, { personal: false, changes })).changes;
  expect(changedOf(withChanges(model, receiver, read))).toEqual({
    "pose.yaw": expect.closeTo(thetaOf(receiver)["pose.yaw"] + 0.1, 5),
  });
  expect(leftOutWarnings(model, receiver, read)).toEqual([expect.stringContaining("no target named")]);
});

test("the names that links and presets have held are all still known, and their hashes differ", () => {
  const names = [...TARGET_NAMES, ...OWN_PARAMETERS.map(({ id }) => id)];
  expect(names).toEqual(expect.arrayContaining(readJson("test/formats/names.json")));
  expect(new Set(names.map(hashOfName)).size).toBe(names.length);
});
