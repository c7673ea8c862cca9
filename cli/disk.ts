import { createHash } from "node:crypto";
import { openAsBlob, realpathSync, rmSync } from "node:fs";
import { access, constants, mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { PHOTO_EXTENSIONS } from "../src/image/formats";

/** No later file would fit either. */
export class DiskFullError extends Error {}

const REASONS: Partial<Record<string, string>> = {
  ENOENT: "There is no such file or folder.",
  ENOTDIR: "This is not a folder.",
  EEXIST: "This is not a folder.",
  EACCES: "Permission is denied.",
  EROFS: "This disk is read-only.",
  EPERM: "Permission is denied.",
  EISDIR: "This is a folder.",
  ENAMETOOLONG: "The name is too long.",
  ENOSPC: "The disk is full.",
  EDQUOT: "Your share of the disk is full.",
  EFBIG: "The file is larger than this disk allows.",
};

const reasonFor = ({ code = "", message }: NodeJS.ErrnoException): string => REASONS[code] ?? message;

function explain(cause: NodeJS.ErrnoException): never {
  throw new Error(reasonFor(cause), { cause });
}

/** Read as it is sent, not before. */
export async function openFile(path: string): Promise<Blob> {
  await access(path, constants.R_OK).catch(explain);
  if (!(await stat(path)).isFile()) throw new Error("This is not a file.");
  return openAsBlob(path);
}

/** Makes a folder for results, and fails now, not after the work, if they cannot be written there. */
export async function makeWritable(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch(explain);
  await access(path, constants.W_OK).catch(explain);
}

export const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );

/** Sorted, and without hidden files. */
export const listFolder = async (path: string): Promise<string[]> =>
  (await readdir(path).catch(explain)).filter((name) => !name.startsWith(".")).sort();

export const isPhotoName = (name: string): boolean => PHOTO_EXTENSIONS.includes(extname(name).toLowerCase());

/** The one path of a folder, whatever links lead to it. It need not exist yet. */
export function realFolder(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const whole = resolve(path);
    return dirname(whole) === whole ? whole : join(realFolder(dirname(whole)), basename(whole));
  }
}

/** Temporary files being written. An interrupted command removes them as it exits. */
const partials = new Set<string>();
process.on("exit", () => partials.forEach((partial) => rmSync(partial, { force: true })));

/**
 * A kill leaves the file whole or absent. The next try reuses the temporary name, and so leaves no litter; `writer`
 * keeps apart processes that may write one file at the same time.
 */
export async function writeWhole(path: string, content: Blob | string, writer = ""): Promise<void> {
  // Short enough for any file system, whatever the length of the name.
  const name = createHash("sha256")
    .update(basename(path) + writer)
    .digest("hex")
    .slice(0, 16);
  const partial = join(dirname(path), `.${name}.partial`);
  partials.add(partial);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, typeof content === "string" ? content : Buffer.from(await content.arrayBuffer()));
    await rename(partial, path);
  } catch (error) {
    const cause = error as NodeJS.ErrnoException;
    await rm(partial, { force: true }).catch(() => undefined);
    const Fault = cause.code === "ENOSPC" || cause.code === "EDQUOT" ? DiskFullError : Error;
    throw new Fault(`Could not write ${path}. ${reasonFor(cause)}`, { cause });
  } finally {
    partials.delete(partial);
  }
}
