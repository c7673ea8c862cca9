import { uniq } from "es-toolkit";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { factorOf } from "../../confignet/parameters";
import { titleOf } from "../../edits/catalogue";
import { idsOf } from "../../edits/targets";
import { IconButton } from "../common/IconButton";
import { useDocument, usePage, useStatus } from "../hooks";

/** Stays in view for as long as a link's edits wait for a photo. */
export function WaitingEdits(): ReactNode {
  const { link, applyWaiting, dismissWaiting } = usePage();
  const { attempt } = useStatus();
  const { waiting } = useStore(link);
  const ready = useDocument(({ work }) => work !== undefined);
  if (!waiting || !ready) return null;
  const titles = uniq(idsOf(waiting).map((id) => titleOf(factorOf(id)).toLowerCase()));
  return (
    <section className="toast" aria-label="Edits from a link">
      <p>A link’s edits ({titles.join(", ") || "none"}) will go onto the next photo that you open.</p>
      <button className="button" onClick={() => attempt(applyWaiting)}>
        Apply here
      </button>
      <IconButton icon={X} label="Dismiss the link’s edits" onClick={dismissWaiting} />
    </section>
  );
}
