import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import type { DocumentStore } from "../document/store";
import type { EditorStatus } from "../editor/status";
import { Header } from "./header/Header";
import { PageContext } from "./hooks";
import type { EditorPage } from "./page";
import { Panel } from "./panel/Panel";
import { Stage } from "./stage/Stage";

function undoKeys(event: KeyboardEvent, doc: DocumentStore): void {
  // On a Cyrillic or Greek keyboard, shortcuts go by where the key lies.
  const key = (/^[ -~]/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  const typing = event.target instanceof HTMLInputElement && ["text", "number"].includes(event.target.type);
  if (
    typing ||
    document.querySelector("dialog[open]") ||
    !(event.ctrlKey || event.metaKey) ||
    !["z", "y"].includes(key)
  )
    return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) doc.redo();
  else doc.undo();
}

interface Props {
  status: EditorStatus;
  /** Resolves once the model has loaded, and `ready` once there is a face too. */
  started: Promise<EditorPage>;
  ready: Promise<EditorPage>;
}

export function App({ status, started, ready }: Props): ReactNode {
  const [page, setPage] = useState<EditorPage>();
  const [dropping, setDropping] = useState(false);
  const context = useMemo(() => ({ status, page }), [status, page]);
  const open = useCallback((file: File) => status.attempt(async () => (await ready).openPhoto(file)), [status, ready]);
  useEffect(() => void started.then(setPage), [started]);

  useEffect(() => {
    const done = new AbortController();
    const on = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void): void =>
      addEventListener(type, listener, { signal: done.signal });
    const take = (event: Event, data: DataTransfer | null): void => {
      setDropping(false);
      if (!data?.files.length) return;
      event.preventDefault();
      open(data.files[0]);
    };
    on("keydown", (event) => page && undoKeys(event, page.editor.doc));
    on("paste", (event) => take(event, event.clipboardData));
    on("drop", (event) => take(event, event.dataTransfer));
    on("dragleave", ({ relatedTarget }) => relatedTarget || setDropping(false));
    on("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDropping(true);
    });
    return () => done.abort();
  }, [open, page]);

  return (
    <PageContext value={context}>
      <div className="app">
        <Header onPhoto={open} />
        <Stage />
        <Panel />
        {dropping && <div className="drop-zone">Drop a photo to edit it</div>}
      </div>
    </PageContext>
  );
}
