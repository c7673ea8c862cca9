import { zipSync } from "fflate";
import { range } from "../../base/maths";
import { type Extra, NOTICE_FILE, RECORD_FILE, asJson } from "../../dataset/layout";
import type { DatasetInput } from "../../dataset/options";
import { type Store, writeIdentities } from "../../dataset/write";
import type { Editor } from "../../editor/create-editor";

/** A zip is held in memory. */
const MOST_PICTURES = 1000;

/** The files that `mien dataset` writes for these options. */
export const zipDataset = (
  { status, describeDataset, licenceNotice, openSampler }: Editor,
  options: DatasetInput,
  extras: Extra[],
): Promise<Blob> =>
  status.runTask("dataset", async ({ progress }) => {
    const record = await describeDataset(options, extras);
    const total = record.identities * record.perIdentity;
    if (total > MOST_PICTURES)
      throw new Error(`The page saves at most ${MOST_PICTURES} pictures. For more, use the command "mien dataset".`);
    const files: Record<string, Uint8Array> = {};
    const store: Store = {
      has: () => false,
      async write(path, content) {
        files[path] = new Uint8Array(await new Blob([content]).arrayBuffer());
      },
    };
    let done = 0;
    const show = (): void => progress("Drawing the data set", done / total);
    show();
    await store.write(RECORD_FILE, asJson(record));
    await store.write(NOTICE_FILE, await licenceNotice());
    const { make, close } = openSampler(record);
    function onPicture(): void {
      done++;
      show();
    }
    await writeIdentities(range(record.identities), { record, store, make, concurrency: 2, onPicture }).finally(close);
    // PNGs do not shrink further.
    return new Blob([zipSync(files, { level: 0 }).slice()], { type: "application/zip" });
  });
