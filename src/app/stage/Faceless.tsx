import { type MouseEvent, type ReactNode, useState } from "react";
import type { Session } from "../../editor/core";
import { BlobImage } from "../common/BlobImage";
import { Dialog } from "../common/Dialog";
import { usePage, useStatus } from "../hooks";

/** A way on when no face was found. */
export function Faceless({
  photo: { file, preview, width, height },
}: {
  photo: NonNullable<Session["faceless"]>;
}): ReactNode {
  const { openPhoto } = usePage();
  const { attempt, dismiss } = useStatus();
  const [open, setOpen] = useState(false);
  function point({ currentTarget, clientX, clientY, detail }: MouseEvent): void {
    const box = currentTarget.getBoundingClientRect();
    // A key has no place, so it means the centre.
    const [x, y] = detail ? [(clientX - box.left) / box.width, (clientY - box.top) / box.height] : [0.5, 0.5];
    attempt(() => openPhoto(file, [x * width, y * height]));
  }
  return (
    <>
      <button className="button" onClick={() => setOpen(true)}>
        Point at the face
      </button>
      {open && (
        <Dialog title="Where is the face?" onClose={() => dismiss()}>
          <button className="pointing-board" aria-label="Look for a face here" onClick={point}>
            <BlobImage blob={preview} />
          </button>
        </Dialog>
      )}
    </>
  );
}
