import { pMapIterable } from "p-map";
import { range } from "../base/maths";
import type { Theta } from "../confignet/parameters";
import { csvHeader, csvRow } from "./csv";
import {
  type DatasetRecord,
  IDENTITY_FILE,
  LABELS_FILE,
  type SampleFiles,
  asJson,
  identityFolder,
  sampleFile,
} from "./layout";

export interface MadeSample {
  theta: Theta;
  /** The bound really used for its identity. */
  lb: number;
  files: SampleFiles;
}

/** A folder or a zip. A file is there whole, or not at all. */
export interface Store {
  has(path: string): boolean;
  write(path: string, content: Blob | string): Promise<void>;
}

export interface Writing {
  record: DatasetRecord;
  store: Store;
  /** Without `draw`, only the labels are wanted. */
  make(identity: number, index: number, draw: boolean): Promise<MadeSample>;
  /** How many samples are under way at once. */
  concurrency: number;
  /** Told of each picture, and whether an earlier run had drawn it. */
  onPicture(kept: boolean): void;
}

/** Writes what the store lacks of these identities. An identity's labels go last, and so mark it as finished. */
export async function writeIdentities(identities: Iterable<number>, writing: Writing): Promise<void> {
  const { record, store, make, concurrency, onPicture } = writing;
  const kinds = ["picture", ...record.extras] as const;
  const pathOf = (identity: number, file: string): string => `${identityFolder(identity)}/${file}`;

  function* unfinished() {
    for (const identity of identities) {
      const has = (file: string): boolean => store.has(pathOf(identity, file));
      const samples = range(record.perIdentity).map((index) => ({
        identity,
        index,
        kept: kinds.every((kind) => has(sampleFile(index, kind))),
      }));
      const finished = has(LABELS_FILE) && has(IDENTITY_FILE) && samples.every(({ kept }) => kept);
      if (finished) samples.forEach(() => onPicture(true));
      else yield* samples;
    }
  }

  const written = pMapIterable(
    unfinished(),
    async ({ identity, index, kept }) => {
      const { theta, lb, files } = await make(identity, index, !kept);
      for (const kind of kinds) {
        if (files[kind]) await store.write(pathOf(identity, sampleFile(index, kind)), files[kind]);
      }
      onPicture(kept);
      return { identity, index, theta, lb };
    },
    { concurrency, backpressure: 2 * concurrency },
  );
  let table = "";
  for await (const { identity, index, theta, lb } of written) {
    const labels = Object.keys(theta);
    table = (index ? table : csvHeader(labels)) + csvRow(labels, sampleFile(index), theta);
    if (index < record.perIdentity - 1) continue;
    await store.write(pathOf(identity, IDENTITY_FILE), asJson({ lb }));
    await store.write(pathOf(identity, LABELS_FILE), table);
  }
}
