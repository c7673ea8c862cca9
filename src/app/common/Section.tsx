import { ChevronRight, RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { factorOf } from "../../confignet/parameters";
import { changedOf } from "../../document/work";
import { useEdits, useWork } from "../hooks";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  /** The factors that its reset button returns to their start. */
  resets?: string[];
  open?: boolean;
  children: ReactNode;
}

export function Section({ title, resets, open: initiallyOpen = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(initiallyOpen);
  const { reset } = useEdits();
  const covers = (id: string): boolean => resets?.includes(factorOf(id)) ?? false;
  const edited = useWork((work) => Object.keys(changedOf(work)).some(covers));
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
            onClick={() => reset(covers)}
          />
        )}
      </div>
      {open && <div className="section-body">{children}</div>}
    </section>
  );
}
