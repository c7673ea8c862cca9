import { type ReactNode, useEffect, useState } from "react";
import type { Summary } from "../../document/saved-work";
import { listWork, loadThumbnail } from "../../document/storage";
import { forgetSaved, openRecent } from "../../editor/opening";
import { attempt } from "../../editor/tasks";
import { BlobImage } from "../common/BlobImage";
import { DeleteButton } from "../common/DeleteButton";
import { Dialog } from "../common/Dialog";

type Entry = Summary & { thumbnail?: Blob };

const listEntries = async (): Promise<Entry[]> =>
  Promise.all((await listWork()).map(async (summary) => ({ ...summary, thumbnail: await loadThumbnail(summary.id) })));

export function RecentDialog({ onClose }: { onClose(): void }): ReactNode {
  const [entries, setEntries] = useState<Entry[]>();
  const [sure, setSure] = useState(false);
  useEffect(() => void listEntries().then(setEntries, () => setEntries([])), []);
  const forget = (gone: Entry[]): void =>
    attempt(
      forgetSaved(gone.map(({ id }) => id))
        .then(listEntries)
        .then(setEntries),
    );
  return (
    <Dialog title="Recent work" onClose={onClose}>
      <p className="hint">
        {entries?.length === 0
          ? "Nothing is saved."
          : "Photos and edits are kept in this browser only, until you forget them."}
      </p>
      <ul className="stack">
        {entries?.map((entry) => (
          <li key={entry.id} className="row">
            <button
              className="option"
              onClick={() => {
                openRecent(entry);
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
            <DeleteButton label={`Forget ${entry.name}`} onDelete={() => forget([entry])} />
          </li>
        ))}
      </ul>
      {entries && entries.length > 0 && (
        <button className={`button ${sure ? "primary" : ""}`} onClick={() => (sure ? forget(entries) : setSure(true))}>
          {sure ? "Yes, delete all saved photos and edits" : "Forget everything"}
        </button>
      )}
    </Dialog>
  );
}
