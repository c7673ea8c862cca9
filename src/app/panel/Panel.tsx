import { type KeyboardEvent, type ReactNode, Suspense, lazy, useState } from "react";
import { useStore } from "zustand";
import { useDocument, useIsRunning } from "../hooks";
import { pageState } from "../page-state";
import { AllSliders } from "./AllSliders";
import { SimpleControls } from "./SimpleControls";

const NotDownloaded = (): ReactNode => (
  <p role="alert" className="small-print">
    This part could not be downloaded. Reload the page to try again; your work is saved.
  </p>
);

const TABS = [
  { name: "Simple", Content: SimpleControls },
  { name: "All sliders", Content: AllSliders },
  { name: "Explore", Content: lazy(() => import("../explore/Explore").catch(() => ({ default: NotDownloaded }))) },
];

export function Panel(): ReactNode {
  const [open, setOpen] = useState(0);
  const ready = useDocument(({ work }) => work !== undefined);
  // An edit made now would land on the work that is about to be replaced.
  const opening = useIsRunning("open");
  const readyOffline = useStore(pageState, (state) => state.readyOffline);
  const { name, Content } = TABS[open];
  function moveFocus({ key, currentTarget }: KeyboardEvent): void {
    const by = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
    if (!by) return;
    setOpen((open + by) % TABS.length);
    currentTarget.querySelectorAll("button")[(open + by) % TABS.length].focus();
  }
  return (
    <aside className="panel" aria-label="Controls">
      <div role="tablist" aria-label="Kind of controls" className="tabs" onKeyDown={moveFocus}>
        {TABS.map((tab, i) => (
          <button
            key={tab.name}
            role="tab"
            aria-selected={i === open}
            tabIndex={i === open ? 0 : -1}
            onClick={() => setOpen(i)}
          >
            {tab.name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={name} className="panel-body" key={open} inert={opening}>
        <Suspense>{ready && <Content />}</Suspense>
        <p className="small-print">
          Photos never leave this device. {readyOffline && "Mien is ready to use offline. "}The model’s weights are for{" "}
          <a href="models/NOTICE.txt" target="_blank">
            non-commercial use only
          </a>
          .{" "}
          <a href="third-party-licences.txt" target="_blank">
            Licences
          </a>{" "}
          ·{" "}
          <a href="bench.html" target="_blank">
            Benchmark
          </a>
        </p>
      </div>
    </aside>
  );
}
