// The record that a work is stored as. Its photo and refined weights are stored beside it, once, under their own keys.
import { omit, pick } from "es-toolkit";
import * as v from "valibot";
import { MESH_POINTS } from "../base/landmarks";
import { range } from "../base/maths";
import type { Model } from "../confignet/model";
import { bounded, latentSchema, thetaSchema } from "../confignet/parameters";
import { parametersOf } from "../edits/catalogue";
import { strokeSchema } from "../edits/hair/brush";
import { MOST_SPOTS, spotSchema } from "../edits/skin/spots";
import { targetsSchema } from "../edits/targets";
import { withValues } from "./values";
import { fromNewerVersion } from "./versions";
import { type Face, type Work, withDefaults, withFace } from "./work";

const FORMAT = 1;

const size = v.pipe(v.number(), v.safeInteger(), v.minValue(1));
const place = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const coordinate = v.pipe(v.number(), v.minValue(-1e6), v.maxValue(1e6));

/** Every format has these fields, so that any release can list any record. */
export const summarySchema = v.object({ format: v.number(), model: v.string(), name: v.string() });

const recordSchema = (model: Model) =>
  v.object({
    ...summarySchema.entries,
    format: v.literal(FORMAT),
    model: v.literal(model.manifest.id),
    personal: v.boolean(),
    photo: v.optional(
      v.object({
        id: v.string(),
        width: size,
        height: size,
        meshes: v.array(v.pipe(v.array(coordinate), v.length(3 * MESH_POINTS))),
      }),
    ),
    faces: v.array(
      v.object({
        index: place,
        id: v.string(),
        origin: latentSchema(model.manifest),
        start: thetaSchema,
        changed: thetaSchema,
        targets: v.optional(targetsSchema, {}),
        hairStrokes: v.optional(v.array(strokeSchema)),
        spots: v.optional(v.pipe(v.array(spotSchema), v.maxLength(MOST_SPOTS))),
        refinement: v.optional(
          v.object({
            id: v.optional(v.string()),
            z: v.pipe(v.array(bounded), v.length(model.manifest.latentSize)),
            weights: v.array(
              v.object({
                name: v.string(),
                shape: v.array(size),
                quantization: v.optional(v.object({ dtype: v.literal("float16") })),
              }),
            ),
          }),
        ),
      }),
    ),
    tone: thetaSchema,
    selected: place,
  });
export type WorkRecord = v.InferOutput<ReturnType<typeof recordSchema>>;

export const photoFileName = (hash: string): string => `photo/${hash}`;
const refinementFileName = (id: string): string => `refinement/${id}`;

export function toRecord(model: Model, work: Work): { record: WorkRecord; files: Map<string, Blob> } {
  const { name, personal, photo, selected } = work;
  const files = new Map<string, Blob>(photo ? [[photoFileName(photo.hash), photo.file]] : []);
  const faces = work.faces.flatMap((face, index) => {
    if (!face) return [];
    const { refinement } = face;
    if (refinement) files.set(refinementFileName(refinement.id), refinement.data);
    return [
      {
        ...face,
        index,
        targets: face.targets as Record<string, string>,
        refinement: refinement && omit(refinement, ["data"]),
      },
    ];
  });
  const record: WorkRecord = {
    format: FORMAT,
    model: model.manifest.id,
    name,
    personal,
    photo: photo && {
      id: photo.hash,
      width: photo.width,
      height: photo.height,
      meshes: photo.meshes.map((mesh) => [...mesh]),
    },
    faces,
    tone: work.picture,
    selected,
  };
  return { record, files };
}

/** A parameter that the record lacks takes its default. */
export function fromRecord(model: Model, stored: unknown, files: Map<string, Blob | undefined>): Work {
  const [damaged, newer] = [
    new Error("This saved work is damaged, and cannot be opened."),
    fromNewerVersion("This work was"),
  ];
  if (v.is(summarySchema, stored) && stored.format > FORMAT) throw newer;
  const result = v.safeParse(recordSchema(model), stored);
  if (!result.success) throw damaged;
  const { name, personal, photo, faces, tone, selected } = result.output;
  const file = (key: string): Blob => {
    const blob = files.get(key);
    if (!blob) throw damaged;
    return blob;
  };
  const fits = faces.every(
    ({ index, start }) =>
      index < (photo?.meshes.length ?? 1) && [...model.parameters.keys()].every((id) => id in start),
  );
  if (!fits || !faces.some(({ index }) => index === selected)) throw damaged;
  // Opening it without them would lose those edits at the next save.
  const edited = [tone, ...faces.map(({ changed }) => changed)].flatMap(Object.keys);
  if (edited.some((id) => !parametersOf(model).has(id))) throw newer;

  let work: Work = {
    id: crypto.randomUUID(),
    name,
    personal: personal || photo !== undefined,
    photo: photo && {
      ...photo,
      id: crypto.randomUUID(),
      hash: photo.id,
      file: file(photoFileName(photo.id)),
      meshes: photo.meshes.map((mesh) => new Float32Array(mesh)),
    },
    faces: range(photo?.meshes.length ?? 1).map(() => undefined),
    selected,
    picture: {},
  };
  for (const { index, id, origin, start, changed, targets, refinement, hairStrokes, spots } of faces) {
    const face: Face = {
      id,
      origin,
      start: withDefaults(pick(start, [...parametersOf(model).keys()])),
      changed: {},
      targets: {},
      ...(hairStrokes && { hairStrokes }),
      ...(spots && { spots }),
    };
    if (refinement)
      face.refinement = { ...refinement, id: refinement.id ?? id, data: file(refinementFileName(refinement.id ?? id)) };
    work = withValues(model, { ...withFace(work, index, face), selected: index }, changed, targets);
  }
  return withValues(model, { ...work, selected }, tone);
}
