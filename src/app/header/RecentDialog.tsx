import { type ReactNode, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { BlobImage } from "../common/BlobImage";
import { DeleteButton } from "../common/DeleteButton";
import { Dialog } from "../common/Dialog";
import { usePage, useStatus } from "../hooks";
import { type SavedEntry, listSaved, withThumbnails } from "../storage/works";

const listEntries = (): Promise<SavedEntry[]> => listSaved("work").then(withThumbnails);

export function RecentDialog({ onClose }: { onClose(): void }): ReactNode {
  const { autosave, openSaved } = usePage();
  const { attempt } = useStatus();
  const [entries, setEntries] = useState<SavedEntry[]>();
  const list = useRef<HTMLUListElement>(null);
  const forgotten = useStore(autosave.forgotten);
  useEffect(
    () =>
      void autosave
        .save()
        .then(listEntries)
        .then(setEntries, () => setEntries([])),
    [autosave, forgotten],
  );
  function forget(chosen: string[] | "all"): void {
    // The button that has the focus is about to go.
    list.current?.focus();
    attempt(() => autosave.forget(chosen));
  }
  return (
    <Dialog title="Recent work" onClose={onClose}>
      <p className="hint">
        {entries?.length === 0
          ? "Nothing is saved."
          : "Photos and edits are kept in this browser only, until you forget them."}
      </p>
      <ul ref={list} className="stack" tabIndex={-1}>
        {entries?.map((entry) => (
          <li key={entry.id} className="row">
            <button
              className="option"
              onClick={() => {
                attempt(() => openSaved(entry));
                onClose();
              }}
            >
              <span className="thumbnail">{entry.thumbnail && <BlobImage blob={entry.thumbnail} />}</span>
              <span>
                <strong>{entry.name}</strong>
                <span className="hint">
                  {new Date(entry.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
                </span>
              </span>
            </button>
            <DeleteButton label={`Forget ${entry.name}`} onDelete={() => forget([entry.id])} />
          </li>
        ))}
      </ul>
      {entries && entries.length > 0 && (
        <DeleteButton
          label="Forget everything"
          question="Yes, delete all saved photos and edits"
          onDelete={() => forget("all")}
        />
      )}
    </Dialog>
  );
}
