import { proxy } from "comlink";
import type { Checkpoint, Progress } from "./download";

/** Lets a worker report progress, and stops it at its next report once `signal` aborts. */
export const checkpointFor = (signal: AbortSignal, onProgress?: Progress): Checkpoint =>
  proxy(async (done: number) => {
    if (signal.aborted) throw new Error("Cancelled.");
    onProgress?.(done);
  });
