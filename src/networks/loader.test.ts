import "@tensorflow/tfjs-backend-wasm";
import { readFileSync, readdirSync, statSync } from "node:fs";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readJson } from "../../bench/node";
import { sum } from "../base/maths";
import { NetworkLoader, parseNetworks } from "./loader";
import { TfjsUNet } from "./tfjs/unet";
import { decodeWeights } from "./weights";

const FOLDER = "https://mien.test/";
const fixture = () => readJson("test/networks/networks.json");

/** Answers from a folder on disk, and lists what was asked for. */
function serve(folder, alter = (name, bytes) => bytes) {
  const asked = [];
  vi.stubGlobal("fetch", async (url) => {
    const name = url.slice(FOLDER.length);
    asked.push(name);
    return new Response(alter(name, readFileSync(`${folder}/${name}`)));
  });
  return asked;
}
const createLoader = () =>
  new NetworkLoader({ folder: FOLDER }, (spec, weights) => ({ spec, weights, dispose: vi.fn() }));

afterEach(() => vi.unstubAllGlobals());

test("the shipped networks match their hashes, and together take at most 20 MB", async () => {
  const folder = "public/networks";
  serve(folder);
  const [loader, specs] = [createLoader(), parseNetworks(readJson(`${folder}/networks.json`))];
  expect([...specs.keys()]).toContain("parser");
  for (const [name, spec] of specs) expect((await loader.load(name)).spec).toEqual(spec);
  expect(sum(readdirSync(folder).map((file) => statSync(`${folder}/${file}`).size))).toBeLessThanOrEqual(20e6);
});

describe("the loader", () => {
  test("fetches only what is asked for, once", async () => {
    const [asked, loader] = [serve("test/networks"), createLoader()];
    expect(asked).toEqual([]);
    const [first, second] = await Promise.all([loader.load("enlarger"), loader.load("enlarger")]);
    await loader.load("parser");
    expect(second).toBe(first);
    expect(asked).toEqual(["networks.json", "enlarger.bin", "parser.bin"]);
    await expect(loader.load("constructor")).rejects.toThrow('There is no network named "constructor".');
  });

  test("refuses damaged weights, and tries again", async () => {
    const loader = createLoader();
    serve("test/networks", (name, bytes) => (name.endsWith(".bin") ? bytes.fill(1, 8, 12) : bytes));
    await expect(loader.load("parser")).rejects.toThrow("parser.bin: what arrived is damaged");
    serve("test/networks");
    expect((await loader.load("parser")).weights).toHaveProperty(["last/kernel"]);
  });

  test("disposes of what it loaded, and makes nothing more", async () => {
    serve("test/networks");
    const loader = createLoader();
    const [loaded, loading] = [await loader.load("parser"), loader.load("enlarger")];
    loader.dispose();
    expect(loaded.dispose).toHaveBeenCalledOnce();
    await expect(loading).rejects.toThrow("disposed of");
    await expect(loader.load("parser")).rejects.toThrow("disposed of");
  });
});

describe("the manifest", () => {
  test.each([
    ["reads a later tensor", ({ operations }) => (operations[3].inputs = [9])],
    ["names weights that it lacks", ({ operations }) => (operations[0].name = "other")],
    ["has other input channels than its first kernel", ({ input }) => input.channels++],
    ["has more weights than bytes", ({ file }) => (file.bytes -= 4)],
    ["leaves its folder", ({ file }) => (file.paths = ["../parser.bin"])],
  ])("is refused if a network %s", (_, damage) => {
    const json = fixture();
    damage(json.networks.parser);
    expect(() => parseNetworks(json)).toThrow(/not valid at "networks\.parser/);
  });

  test("with any one value changed, is refused in plain words or runs", async () => {
    await tf.setBackend("wasm");
    const { networks } = fixture();
    const bytes = new Uint8Array(readFileSync("test/networks/enlarger.bin")).buffer;
    const placesIn = (value) =>
      typeof value === "object" && value
        ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
        : [];
    const values = fc.oneof(fc.nat(40), fc.jsonValue({ maxDepth: 1 }), fc.constantFrom("add", "shuffle", "nearest"));
    const outcomes = new Set();
    const property = fc.asyncProperty(fc.nat(), values, async (choice, value) => {
      const json = structuredClone({ format: 1, networks: { enlarger: networks.enlarger } });
      const places = placesIn(json);
      const [owner, key] = places[choice % places.length];
      owner[key] = value;
      let specs;
      try {
        specs = parseNetworks(json);
      } catch (error) {
        outcomes.add("refused");
        return void expect(error.message).toMatch(/^The networks' manifest is not valid at "/);
      }
      for (const spec of specs.values()) {
        const { height, width, channels } = spec.input;
        const network = new TfjsUNet(spec, decodeWeights(spec.file, bytes));
        const output = await network.run(new Float32Array(height * width * channels), height, width);
        network.dispose();
        expect(output.data).toHaveLength(output.height * output.width * output.channels);
        outcomes.add("ran");
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
    expect(outcomes).toEqual(new Set(["refused", "ran"]));
  });
});
