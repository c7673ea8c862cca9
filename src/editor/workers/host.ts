import { type Connection, connect } from "../../base/connect";
import type { AnalysisApi } from "./analysis-service";
import analysisUrl from "./analysis.worker?worker&url";
import type { DatasetApi } from "./dataset.worker";
import datasetUrl from "./dataset.worker?worker&url";
import type { RefineApi } from "./refine.worker";
import refineUrl from "./refine.worker?worker&url";
import type { RenderApi } from "./render-service";
import renderUrl from "./render.worker?worker&url";

export interface WorkerApis {
  drawing: RenderApi;
  photo: AnalysisApi;
  refining: RefineApi;
  "data set": DatasetApi;
}

/** Starts a worker. Outside a browser, a host may run the same services in its own thread. */
export type WorkerHost = <Name extends keyof WorkerApis>(
  name: Name,
  onCrash?: () => void,
) => Connection<WorkerApis[Name]>;

const SCRIPTS = { drawing: renderUrl, photo: analysisUrl, refining: refineUrl, "data set": datasetUrl };

export const browserHost =
  (assets: string): WorkerHost =>
  (name, onCrash) =>
    connect(new URL(SCRIPTS[name], assets).href, name, onCrash);
