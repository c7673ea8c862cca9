// Editors in the tabs of a headless browser, which share out the calls.
import { clamp, minBy, range, sum } from "es-toolkit";
import type { Browser, JSHandle } from "playwright-core";
import type { BackendName } from "../src/render/scene";
import { BlobServer } from "./blob-server";
import { launch } from "./launch";
import { convertFiles } from "./page/blob-transport";
import type { Actions, Perform } from "./page/commands";
import { SITE, serve } from "./serve";
import { UsageError, counted, rate } from "./terminal";

export interface PoolOptions {
  backend?: BackendName;
  model?: string;
  jobs: number;
}

interface Tab {
  page?: Promise<JSHandle<Perform>>;
  calls: number;
}

type Name = keyof Actions;
type Result<Action extends Name> = Awaited<ReturnType<Actions[Action]>>;

export class BrowserPool {
  /** Once the browser has gone, no call can succeed. */
  closed = false;
  private readonly tabs: Tab[];

  constructor(
    private readonly browser: Browser,
    private readonly url: string,
    private readonly blobs: BlobServer,
    jobs: number,
    private backend?: BackendName,
    private readonly model?: string,
  ) {
    this.tabs = range(jobs).map(() => ({ calls: 0 }));
  }

  /** Two calls a tab, so that one is drawn while the other is read or encoded. */
  get concurrency(): number {
    return 2 * this.tabs.length;
  }

  call<Action extends Name>(action: Action, ...args: Parameters<Actions[Action]>): Promise<Result<Action>> {
    return this.callOn(minBy(this.tabs, ({ calls }) => calls) ?? this.tabs[0], action, args);
  }

  /** Starts each tab's generator. Throws unless all have one backend: the one asked for, if any. */
  async startDrawing(): Promise<void> {
    const backends = await Promise.all(this.tabs.map((tab) => this.callOn(tab, "startDrawing", [])));
    const backend = (this.backend ??= backends[0]);
    if (backends.some((other) => other !== backend))
      throw new Error(`This browser cannot draw with ${backend}. Choose another --backend.`);
  }

  /** Times the generator alone, in all tabs at once. */
  async describeFrameRate(): Promise<string> {
    const rates = await Promise.all(this.tabs.map((tab) => this.callOn(tab, "framesASecond", [])));
    return `the bare generator draws ${rate(sum(rates))} frames a second (${this.backend}, ${counted(rates.length, "job")})`;
  }

  private async open(tab: Tab): Promise<JSHandle<Perform>> {
    const page = await this.browser.newPage();
    // The calls under way fail, and the next one gets a new page.
    page.on("crash", () => {
      tab.page = undefined;
      page.close().catch(() => undefined);
    });
    await page.goto(this.url, { timeout: 0 });
    const { backend, model, blobs } = this;
    // As text, or the bundler would take the import for one of its own.
    return page.evaluateHandle(
      `import("./commands.js").then(({ start }) => start(...${JSON.stringify([{ backend, model }, blobs.uploadPath])}))`,
    );
  }

  private async callOn<Action extends Name>(tab: Tab, action: Action, args: unknown[]): Promise<Result<Action>> {
    const { blobs } = this;
    tab.calls++;
    try {
      const request = { action, args: (await convertFiles(args, blobs)) as unknown[] };
      const opened = (tab.page ??= this.open(tab));
      const { result, failure } = await opened
        .then((page) => page.evaluate((perform, request) => perform(request), request))
        .catch((cause: unknown) => {
          this.closed ||= tab.page === opened;
          throw new Error("The browser stopped. If it ran out of memory, try fewer --jobs.", { cause });
        });
      if (failure !== undefined) throw new Error(failure);
      return (await convertFiles(result, blobs)) as Result<Action>;
    } finally {
      tab.calls--;
    }
  }
}

/** `items` is how much work there is: no more tabs than that are opened. */
export async function withBrowserPool<T>(
  { backend, model, jobs }: PoolOptions,
  items: number,
  use: (pool: BrowserPool) => Promise<T>,
): Promise<T> {
  const blobs = new BlobServer();
  const browser = await launch(backend);
  const { url, server } = await serve(SITE, 0, blobs.route);
  try {
    const pool = new BrowserPool(browser, `${url}batch.html`, blobs, clamp(items, 1, jobs), backend, model);
    if (model !== undefined && model !== (await pool.call("modelId")))
      throw new UsageError(`This installation has no model ${model}.`);
    return await use(pool);
  } finally {
    await browser.close();
    server.close();
  }
}
