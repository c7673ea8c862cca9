// Which files a command may replace: those that Mien made, unless they are its inputs.
import { lstat, stat } from "node:fs/promises";
import { PACKET_START } from "../src/image/provenance";
import { openFile } from "./disk";
import { warn } from "./terminal";

export interface OverwriteOptions {
  overwrite?: boolean;
  skipExisting?: boolean;
}

/** Mien's XMP starts this near to one end of a file: after at most one Exif segment, or as a WebP's last chunk. */
const MARK_WITHIN_BYTES = 70_000;

export async function isMadeByMien(path: string): Promise<boolean> {
  try {
    const file = await openFile(path);
    const ends = [file.slice(0, MARK_WITHIN_BYTES), file.slice(-MARK_WITHIN_BYTES)];
    return (await Promise.all(ends.map((end) => end.text()))).some((text) => text.includes(PACKET_START));
  } catch {
    return false;
  }
}

/** The same for every path to one file, through links or a name in another case. Some network disks give none. */
const fileId = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    ({ dev, ino }) => (ino ? `${dev}:${ino}` : undefined),
    () => undefined,
  );

/** True to write a path and false to pass over it. Throws where the user must choose. */
export type WriteCheck = (path: string) => Promise<boolean>;

export async function createWriteCheck(inputs: string[], options: OverwriteOptions): Promise<WriteCheck> {
  const ids = new Set(await Promise.all(inputs.map(fileId)));
  ids.delete(undefined);
  return async (path) => {
    const found = await lstat(path).catch(() => undefined);
    if (!found) return true;
    if (!found.isFile() || !(await isMadeByMien(path))) {
      const fault = `${path} exists already, and is not a result of Mien's`;
      if (!options.skipExisting) throw new Error(`${fault}, so it is never replaced. Choose another --out.`);
      warn(`${fault}. Nothing is written in its place.`);
    }
    if (options.skipExisting) return false;
    if (ids.has(await fileId(path)))
      throw new Error(
        `${path} is one of the photos given, so it is never replaced. Add --skip-existing, or leave it out.`,
      );
    if (!options.overwrite) throw new Error(`${path} exists already. Add --overwrite or --skip-existing.`);
    return true;
  };
}
