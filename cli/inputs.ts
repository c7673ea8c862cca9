// Which photos a command reads.
import { readdir } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { isFolder, isPhotoName, realFolder } from "./disk";
import type { Skipped } from "./skipped";
import { failFile } from "./terminal";

export interface Input {
  path: string;
  /** Its name, or its place in the folder that was named. */
  name: string;
  /** Whether the command line names this very file. */
  named?: boolean;
}

/** What file managers leave in folders: macOS's "._" companions have their photo's extension. */
const SYSTEM_FILE = /^(\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|\.[\da-f]+\.partial)$/i;

export const notPhotos = (name: string): string =>
  extname(name) ? `${extname(name).toLowerCase()} files` : "files with no extension";

async function* photosIn(folder: string, out: string, skipped: Skipped, within = ""): AsyncIterable<Input> {
  const here = join(folder, within);
  const entries = await readdir(here, { withFileTypes: true }).catch((error: unknown) => failFile(here, error));
  for (const entry of entries ?? []) {
    const name = join(within, entry.name);
    const path = join(folder, name);
    if (SYSTEM_FILE.test(entry.name)) continue;
    if (entry.name.startsWith(".")) skipped.add("hidden files and folders", path);
    else if (entry.isSymbolicLink() && (await isFolder(path))) skipped.add("linked folders", path);
    else if (entry.isDirectory() && realFolder(path) === realFolder(out)) skipped.add("the --out folder", path);
    else if (entry.isDirectory()) yield* photosIn(folder, out, skipped, name);
    else if (isPhotoName(name)) yield { path, name };
    else skipped.add(notPhotos(name), path);
  }
}

/** A folder stands for the photos in and below it, apart from those in `out`. */
export async function listInputs(paths: string[], out: string, skipped: Skipped): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const path of paths) {
    if (await isFolder(path)) for await (const input of photosIn(path, out, skipped)) inputs.push(input);
    else inputs.push({ path, name: basename(path), named: true });
  }
  return inputs;
}
