import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useStore } from "zustand";
import { useDocument, useStatus } from "../hooks";
import { IconButton } from "./IconButton";

const FLEETING_MS = 12_000;

/** Progress and messages. */
export function Status(): ReactNode {
  const { store, dismiss } = useStatus();
  const { tasks, message } = useStore(store);
  const started = useDocument(({ work }) => work !== undefined);
  useEffect(() => {
    const timer = message?.fleeting ? setTimeout(() => dismiss(message), FLEETING_MS) : undefined;
    return () => clearTimeout(timer);
  }, [message, dismiss]);
  const retry = (): void => {
    dismiss();
    message?.retry?.();
  };
  const note = message && (
    <div className={`toast ${message.kind}`}>
      <p role={message.kind === "error" ? "alert" : undefined}>{message.text}</p>
      {message.retry && (
        <button className="button" onClick={retry}>
          Try again
        </button>
      )}
      {(started || !message.retry) && <IconButton icon={X} label="Dismiss" onClick={() => dismiss()} />}
    </div>
  );
  return (
    <div className="status">
      {message?.kind === "error" && note}
      <div role="status">
        {message?.kind === "notice" && note}
        {Object.entries(tasks).map(
          ([lane, task]) =>
            task && (
              <div key={lane} className="toast">
                <p>{task.label}…</p>
                <progress aria-label={task.label} value={task.done} />
                {task.cancel && (
                  <button className="button" onClick={task.cancel}>
                    Cancel
                  </button>
                )}
              </div>
            ),
        )}
      </div>
    </div>
  );
}
