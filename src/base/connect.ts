import { type Remote, wrap } from "comlink";

export interface Connection<Api> {
  /** Rejects if the worker crashes first, where a bare call would wait for ever. */
  call<T>(use: (api: Remote<Api>) => Promise<T>): Promise<T>;
  close(): void;
}

export class WorkerCrash extends Error {}

/** Starts a module worker. It starts from a blob, because only then does the page's security policy bind it. */
export function connect<Api>(url: string, name: string, onCrash?: () => void): Connection<Api> {
  const entry = new Blob([`import ${JSON.stringify(new URL(url, import.meta.url).href)}`], { type: "text/javascript" });
  const entryUrl = URL.createObjectURL(entry);
  const worker = new Worker(entryUrl, { type: "module", name });
  const api = wrap<Api>(worker);
  const waiting = new Set<(error: Error) => void>();
  let ended: Error | undefined;
  const end = (error: Error): void => {
    ended = error;
    worker.terminate();
    URL.revokeObjectURL(entryUrl);
    for (const reject of waiting) reject(error);
  };
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    if (ended) return;
    end(new WorkerCrash(`Mien's ${name} worker stopped unexpectedly.`));
    onCrash?.();
  });
  return {
    call: (use) =>
      new Promise((resolve, reject) => {
        if (ended) throw ended;
        waiting.add(reject);
        use(api)
          .then(resolve, reject)
          .finally(() => waiting.delete(reject));
      }),
    close: () => end(new WorkerCrash(`Mien's ${name} worker was closed.`)),
  };
}
