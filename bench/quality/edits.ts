// How strongly each kind of edit shows, and how well it keeps the likeness.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { FRAME_RECT, createField, gridOver, scalarField, valueAt } from "../../src/base/field";
import { scaling } from "../../src/base/geometry";
import { mean } from "../../src/base/maths";
import { FRAME } from "../../src/base/mesh";
import { dot } from "../../src/base/vectors";
import type { Theta } from "../../src/confignet/parameters";
import { RealEncoder } from "../../src/confignet/real-encoder";
import { REFINE_STEPS, type Scope, createRefiner } from "../../src/confignet/refine";
import { packRefinement } from "../../src/confignet/refinement";
import { withFace } from "../../src/document/work";
import { both } from "../../src/edits/dials";
import type { Pixels } from "../../src/image/pixels";
import { Pyramid } from "../../src/image/pyramid";
import { HAIR_MASK, frameField, framePixels } from "../../src/networks/frame";
import { createPlan } from "../../src/networks/plan";
import { embed } from "../../src/vision/judge";
import { steadyLandmarks } from "../../src/vision/landmarker";
import { registerKernelGradient } from "../kernel-gradient";
import { manifest, readJson, readNetwork, readWeights } from "../node";
import { exportPixels, networks } from "../node-editor";
import { type Aligned, READINGS } from "./readings";
import { type NamedPhoto, type TestPhoto, thirdsBySkin } from "./test-photo";

type Attribute = { factor: string; on: Record<string, number>; off: Record<string, number> };
const ATTRIBUTES = readJson("public/models/attributes.json") as Record<string, Attribute>;

/** An attribute's whole θ; what it leaves out is 0. */
function attributeValues(start: Theta, name: string, state: "on" | "off"): Theta {
  const { factor, [state]: values } = ATTRIBUTES[name];
  return Object.fromEntries(
    Object.keys(start).flatMap((id) => (id.startsWith(`${factor}.`) ? [[id, values[id.split(".")[1]] ?? 0]] : [])),
  );
}

const EDITS: Record<string, { values(start: Theta): Theta; reading: keyof typeof READINGS }> = {
  "turn 0.3": { values: (start) => ({ "pose.yaw": start["pose.yaw"] + 0.3 }), reading: "yaw" },
  smile: { values: () => ({ ...both("mouthSmile", 0.9), ...both("mouthUpperUp", 0.6) }), reading: "mouth" },
  blond: { values: (start) => attributeValues(start, "Blond_Hair", "on"), reading: "hairLightness" },
  "side light +3": {
    values: (start) => ({ "illumination.side": start["illumination.side"] + 3 }),
    reading: "sideLight",
  },
  "blink 0.8": { values: () => both("eyeBlink", 0.8), reading: "eyes" },
};

const faceRes = readNetwork("faceres");
const GRID = gridOver(FRAME_RECT, 1);
const rgbOf = (pixels: Pixels): Float32Array =>
  new Pyramid(pixels).sample(scaling(pixels.width / FRAME), FRAME, "reflect");
const bytesOf = (rgb: Float32Array) =>
  Uint8ClampedArray.from({ length: 4 * FRAME ** 2 }, (_, i) => (i % 4 === 3 ? 255 : 255 * rgb[i - (i >> 2)]));

function toAligned({ aligned, frame }: TestPhoto, rgb: Float32Array): Aligned {
  const picture = new Pyramid({ width: FRAME, height: FRAME, data: bytesOf(rgb) });
  const drawn = frameField(frame);
  const hair = scalarField(GRID, (x, y) => valueAt(drawn, x, y, HAIR_MASK));
  return { rgb: createField(GRID, 3, rgb), mesh: steadyLandmarks(networks.landmarks, picture, aligned.mesh), hair };
}

const [plan, weights] = [createPlan(manifest), readWeights("generator")];
const encoder = new RealEncoder(readWeights("realEncoder"), plan.slope);

/** The editor tunes kernels only on a GPU, so both scopes are tuned here, and then given to it to draw. */
async function refinedPicture({ editor, work, face, crop, aligned }: TestPhoto, scope: Scope): Promise<Float32Array> {
  const refiner = createRefiner(plan, weights, encoder, { latent: face.origin, crop, mesh: aligned.mesh }, scope);
  for (let step = 0; step < REFINE_STEPS; step++) await refiner.step();
  const { z, weights: tuned } = await refiner.result();
  refiner.dispose();
  return rgbOf(await exportPixels(editor, withFace(work, 0, { ...face, refinement: packRefinement(z, tuned) }), true));
}

/** For the attribute predictor of `training/`. */
async function writeAttributes(opened: TestPhoto, name: string, out: string): Promise<void> {
  for (const attribute of Object.keys(ATTRIBUTES)) {
    for (const state of ["on", "off"] as const) {
      const data = bytesOf(opened.cropOf(await opened.edit(attributeValues(opened.face.start, attribute, state))));
      mkdirSync(join(out, attribute, state), { recursive: true });
      await sharp(data, { raw: { width: FRAME, height: FRAME, channels: 4 } })
        .removeAlpha()
        .toFile(join(out, attribute, state, `${name}.png`));
    }
  }
}

interface Row {
  skin: number;
  results: Record<string, { likeness: number; inPhoto?: number; inGenerator?: number }>;
}

/** Refines the first `refine` faces too, and writes pictures of each attribute into the folder `attributes`. */
export async function measureEdits(
  photos: AsyncIterable<NamedPhoto>,
  options: { refine: number; attributes?: string },
): Promise<void> {
  registerKernelGradient();
  const rows: Row[] = [];
  for await (const { name, pixels, opened } of photos) {
    const [photo, redrawing] = [opened.cropOf(pixels), rgbOf(framePixels(opened.frame))].map((rgb) =>
      toAligned(opened, rgb),
    );
    const original = embed(faceRes, photo.rgb.data);
    const likeness = (rgb: Float32Array): number => dot(original, embed(faceRes, rgb));
    const results: Row["results"] = { redrawing: { likeness: likeness(redrawing.rgb.data) } };
    for (const [edit, { values, reading }] of Object.entries(EDITS)) {
      const changed = values(opened.face.start);
      const [edited, drawn] = [opened.cropOf(await opened.edit(changed)), rgbOf(await opened.draw(changed))].map(
        (rgb) => toAligned(opened, rgb),
      );
      const read = READINGS[reading];
      results[edit] = {
        likeness: likeness(edited.rgb.data),
        inPhoto: read(edited) - read(photo),
        inGenerator: read(drawn) - read(redrawing),
      };
    }
    if (rows.length < options.refine) {
      for (const scope of ["biases", "all"] as const)
        results[`refined (${scope})`] = { likeness: likeness(await refinedPicture(opened, scope)) };
    }
    if (options.attributes) await writeAttributes(opened, name, options.attributes);
    rows.push({ skin: READINGS.skinLightness(photo), results });
  }
  printTable(rows);
}

function printTable(rows: Row[]): void {
  const thirds = thirdsBySkin(rows);
  const average = (of: Row[], name: string, key: keyof Row["results"][string]): number | string => {
    const values = of.flatMap(({ results }) => results[name]?.[key] ?? []);
    return values.length ? Number(mean(values).toFixed(3)) : "";
  };
  console.table(
    Object.fromEntries(
      Object.keys(rows[0]?.results ?? {}).map((name) => [
        name,
        {
          faces: rows.filter(({ results }) => name in results).length,
          likeness: average(rows, name, "likeness"),
          darkest: average(thirds[0], name, "likeness"),
          middle: average(thirds[1], name, "likeness"),
          lightest: average(thirds[2], name, "likeness"),
          "change in photo": average(rows, name, "inPhoto"),
          "in generator": average(rows, name, "inGenerator"),
        },
      ]),
    ),
  );
}
