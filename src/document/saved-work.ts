// The record that a work is stored as. Its photo and refined weights are stored beside it, once, under their own keys.
import * as v from "valibot";
import type { Model } from "../confignet/model";
import { MESH_POINTS } from "../base/landmarks";
import { bounded, latentSchema, thetaSchema } from "../confignet/parameters";
import { fromNewerVersion } from "./versions";
import { type Face, type Work, createWork, withValues } from "./work";

const FORMAT = 1;

const size = v.pipe(v.number(), v.safeInteger(), v.minValue(1));
const place = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const coordinate = v.pipe(v.number(), v.minValue(-1e6), v.maxValue(1e6));

/** What the list of recent work shows. Later formats keep these fields, so that any version can list any record. */
export const summarySchema = v.object({
  format: v.number(),
  id: v.string(),
  model: v.string(),
  name: v.string(),
  savedAt: v.number(),
  /** The keys of the files that belong to it. */
  files: v.array(v.string()),
});
export type Summary = v.InferOutput<typeof summarySchema>;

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
        start: v.pipe(
          thetaSchema,
          v.check(
            (theta) =>
              Object.keys(theta).length === model.parameters.size &&
              Object.keys(theta).every((id) => model.parameters.has(id)),
          ),
        ),
        changed: thetaSchema,
        refinement: v.optional(
          v.object({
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

const photoKey = (id: string): string => `photo/${id}`;
const refinementKey = (faceId: string): string => `refinement/${faceId}`;

export function toRecord(
  { id, model, name, personal, photo, faces, edits }: Work,
  savedAt: number,
): { record: WorkRecord; files: Map<string, Blob> } {
  const photoId = photo?.savedAs ?? photo?.id ?? "";
  const files = new Map<string, Blob>(photo ? [[photoKey(photoId), photo.file]] : []);
  const stored = Object.entries(faces).flatMap(([key, face]) => {
    if (!face) return [];
    const { refinement } = face;
    if (refinement) files.set(refinementKey(face.id), refinement.data);
    const index = Number(key);
    return [
      {
        ...face,
        index,
        changed: edits.faces[index] ?? {},
        refinement: refinement && { z: refinement.z, weights: refinement.weights },
      },
    ];
  });
  const record: WorkRecord = {
    format: FORMAT,
    id,
    model,
    name,
    personal,
    savedAt,
    files: [...files.keys()],
    photo: photo && {
      id: photoId,
      width: photo.width,
      height: photo.height,
      meshes: photo.meshes.map((mesh) => [...mesh]),
    },
    faces: stored,
    tone: edits.tone,
    selected: edits.selected,
  };
  return { record, files };
}

export function fromRecord(model: Model, stored: unknown, files: Map<string, Blob | undefined>): Work {
  const damaged = new Error("This saved work is damaged, and cannot be opened.");
  if (v.is(summarySchema, stored) && stored.format > FORMAT) throw fromNewerVersion("This work was");
  const result = v.safeParse(recordSchema(model), stored);
  if (!result.success) throw damaged;
  const { id, name, personal, photo, faces, tone, selected } = result.output;
  const file = (key: string): Blob => {
    const blob = files.get(key);
    if (!blob) throw damaged;
    return blob;
  };
  const known = (theta: object): boolean => Object.keys(theta).every((key) => model.parameters.has(key));
  const fits = faces.every(({ index, changed }) => index < (photo?.meshes.length ?? 1) && known(changed));
  if (!fits || !known(tone) || !faces.some(({ index }) => index === selected)) throw damaged;

  const restored = faces.map(({ id, origin, start, refinement }): Face => ({
    id,
    origin,
    start,
    refinement: refinement && { ...refinement, data: file(refinementKey(id)) },
  }));
  const workPhoto = photo && {
    ...photo,
    id: crypto.randomUUID(),
    savedAs: photo.id,
    file: file(photoKey(photo.id)),
    meshes: photo.meshes.map((mesh) => new Float32Array(mesh)),
  };
  let work: Work = {
    ...createWork(model, name, restored[0], workPhoto),
    id,
    personal: personal || photo !== undefined,
  };
  work.faces = Object.fromEntries(faces.map(({ index }, i) => [index, restored[i]]));
  const select = (index: number): Work => ({ ...work, edits: { ...work.edits, selected: index } });
  for (const { index, changed } of faces) work = withValues(model, select(index), changed);
  return withValues(model, select(selected), tone);
}
