import { ChevronRight, RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { changesOf } from "../../document/work";
import { resetValues } from "../../editor/editing";
import { currentWork } from "../../editor/state";
import { useWork } from "../hooks";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  /** The parameters that its reset button returns to their start. */
  resets?: RegExp;
  open?: boolean;
  children: ReactNode;
}

export function Section({ title, resets, open: initiallyOpen = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(initiallyOpen);
  const edited = useWork((work) => Object.keys(changesOf(work)).some((id) => resets?.test(id)));
  const reset = (): void => resetValues(Object.keys(changesOf(currentWork())).filter((id) => resets?.test(id)));
  return (
    <section className="section" aria-label={title}>
      <div className="row spread">
        <h2>
          <button className="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
            <ChevronRight aria-hidden />
            {title}
          </button>
        </h2>
        {resets && (
          <IconButton
            icon={RotateCcw}
            label={`Reset all of ${title}`}
            className="reset"
            disabled={!edited}
            onClick={reset}
          />
        )}
      </div>
      {open && <div className="section-body">{children}</div>}
    </section>
  );
}
