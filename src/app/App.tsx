import { type ReactNode, useCallback, useEffect, useState } from "react";
import { openPhoto } from "../editor/opening";
import { doc } from "../editor/state";
import { attempt } from "../editor/tasks";
import { Header } from "./header/Header";
import { Panel } from "./panel/Panel";
import { Stage } from "./stage/Stage";

function undoKeys(event: KeyboardEvent): void {
  // On a Cyrillic or Greek keyboard, shortcuts go by where the key lies.
  const key = (/^[ -~]/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  const typing = event.target instanceof HTMLInputElement && ["text", "number"].includes(event.target.type);
  if (typing || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) doc.redo();
  else doc.undo();
}

export function App({ ready }: { ready: Promise<void> }): ReactNode {
  const [dropping, setDropping] = useState(false);
  const open = useCallback((file: File) => attempt(ready.then(() => openPhoto(file))), [ready]);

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
    on("keydown", undoKeys);
    on("paste", (event) => take(event, event.clipboardData));
    on("drop", (event) => take(event, event.dataTransfer));
    on("dragleave", ({ relatedTarget }) => relatedTarget || setDropping(false));
    on("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDropping(true);
    });
    return () => done.abort();
  }, [open]);

  return (
    <div className="app">
      <Header onPhoto={open} />
      <Stage />
      <Panel />
      {dropping && <div className="drop-zone">Drop a photo to edit it</div>}
    </div>
  );
}
