import { Mutex, noop } from "es-toolkit";
import type { Connection } from "../../base/connect";
import { type Progress, fetchChecked } from "../../base/download";
import { loadOnce, memoizeWeakly } from "../../base/memo";
import type { ModelSource } from "../../confignet/files";
import { unpackRefinement } from "../../confignet/refinement";
import type { Frame } from "../../networks/frame";
import { NetworkLoader } from "../../networks/loader";
import type { Latent } from "../../networks/plan";
import { locate } from "../../networks/weights";
import { BACKENDS, type BackendName, type SceneFace } from "../scene";
import { type Backend, startBackend } from "./backends";
import type { GeneratorApi } from "./generator-service";
import type { Gpu } from "./gpu";
import { loadSelfTest } from "./self-test";

/** Past this, a drag shows previews between true frames. */
const SLOW_MS = 50;

/** A backend that fails is started again, as after a GPU reset. It is given up if it fails twice within this time. */
const RETRY_WINDOW_MS = 60_000;

type Drawn = Pick<SceneFace, "key" | "refinement">;

/** The best working generator. It runs one job at a time, and moves to the next backend when one keeps failing. */
export class GeneratorRunner {
  /** The small networks, which run on whichever backend is current. */
  readonly networks: NetworkLoader;
  private backend?: Backend;
  private remaining: BackendName[];
  /** The face whose refined weights the generator holds. */
  private refinedFor?: string;
  private readonly mutex = new Mutex();
  private readonly selfTest = loadOnce(loadSelfTest);
  private recentMs: number[] = [];
  private failedAt = -Infinity;

  /** `onChange` is told each backend that starts, and why the one before it was given up, if it failed. */
  constructor(
    private readonly source: ModelSource,
    private readonly forced: BackendName | undefined,
    private readonly connectGenerator: () => Connection<GeneratorApi>,
    private readonly onChange: (backend: BackendName, failure?: string) => void,
  ) {
    this.remaining = BACKENDS.slice(forced ? BACKENDS.indexOf(forced) : 0);
    this.networks = new NetworkLoader(source.networks, (spec, weights) => {
      const on = memoizeWeakly((backend: Backend) => backend.createUNet(spec, weights));
      // A backend frees its networks as it ends.
      return { run: (...input) => this.run(undefined, (backend) => on(backend).run(...input)), dispose: noop };
    });
  }

  get slow(): boolean {
    return this.recentMs.length ? Math.min(...this.recentMs) > SLOW_MS : !this.backend?.gpu;
  }

  /** A fast generator is not enough: without WebGPU the processor paints the view. */
  get isFast(): boolean {
    return this.hasGpu && !this.slow;
  }

  private get hasGpu(): boolean {
    return this.backend?.gpu !== undefined;
  }

  async start(onProgress?: Progress, failure?: string): Promise<Backend> {
    const { source, connectGenerator } = this;
    const { manifest, cache = false } = source;
    const [weights, selfTest] = await Promise.all([
      fetchChecked(locate(source, manifest.files.generator), onProgress),
      this.selfTest(source),
    ]);
    for (const name of [...this.remaining]) {
      let backend: Backend | undefined;
      try {
        backend = await startBackend(name, {
          manifest,
          weights,
          forced: name === this.forced,
          selfTest,
          cache,
          connectGenerator,
        });
        if (!backend && name === this.forced) throw new Error(`This browser does not offer ${name}.`);
      } catch (error) {
        if (name === "wasm") throw error;
        failure = (error as Error).message;
      }
      if (!backend) {
        this.giveUp();
        continue;
      }
      [this.backend, this.refinedFor, this.recentMs] = [backend, undefined, []];
      this.onChange(name, failure);
      return backend;
    }
    throw new Error("This browser cannot run Mien.");
  }

  draw(face: Drawn, latent: Latent): Promise<Frame> {
    return this.run(face, ({ generator }) => this.timed(() => generator.draw(latent)));
  }

  /** Undefined if there is no GPU, or no longer. Pass `face` if `work` runs the generator. */
  async onGpu<T>(work: (gpu: Gpu) => T, face?: Drawn): Promise<T | undefined> {
    if (!this.hasGpu) return undefined;
    return this.run(face, async ({ gpu }) => {
      const finish = async () => gpu?.finish(() => work(gpu));
      return face ? this.timed(finish) : finish();
    });
  }

  /** Times the tilings while the user is idle, the first time on each device. */
  async tune(idle: () => Promise<void>): Promise<void> {
    const gpu = this.backend?.gpu;
    const tuned = await gpu?.retune?.(idle).catch(() => undefined);
    if (!gpu || !tuned) return;
    await this.run(undefined, async (backend) => {
      if (backend.gpu !== gpu) return;
      gpu.generator.dispose();
      [gpu.generator, this.refinedFor] = [tuned, undefined];
    });
  }

  /** wasm is the last resort, so it stays to be started again. */
  private giveUp(): void {
    if (this.remaining.length > 1) this.remaining.shift();
    this.failedAt = -Infinity;
  }

  private async timed<T>(work: () => Promise<T>): Promise<T> {
    const began = performance.now();
    const result = await work();
    this.recentMs = [...this.recentMs.slice(-2), performance.now() - began];
    return result;
  }

  private async run<T>(face: Drawn | undefined, job: (backend: Backend) => Promise<T>): Promise<T> {
    await this.mutex.acquire();
    try {
      for (let failures = 0, failure: string | undefined; ; failures++) {
        const backend = this.backend ?? (await this.start(undefined, failure));
        const wanted = face?.refinement && face.key;
        const weights =
          face && wanted !== this.refinedFor && (face.refinement ? await unpackRefinement(face.refinement) : {});
        try {
          if (weights) await backend.generator.override(weights);
          if (weights) this.refinedFor = wanted;
          return await job(backend);
        } catch (error) {
          // A fault in the job itself would recur on every backend.
          if ((error as Error).name === "TypeError") throw error;
          backend.generator.dispose();
          [this.backend, failure] = [undefined, (error as Error).message];
          if (failures >= 2 * BACKENDS.length) throw error;
          if (performance.now() - this.failedAt < RETRY_WINDOW_MS) this.giveUp();
          else this.failedAt = performance.now();
        }
      }
    } finally {
      this.mutex.release();
    }
  }
}
