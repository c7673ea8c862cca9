import { Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";

/** Longer than a double click or a double tap takes. */
const ARMING_MS = 600;

interface Props {
  label: string;
  /** What it asks. With this, it shows its label and not a bin. */
  question?: string;
  onDelete(): void;
}

/** Asks once more, since undo does not bring back what it deletes. */
export function DeleteButton({ label, question, onDelete }: Props): ReactNode {
  const [state, setState] = useState<"idle" | "asking" | "armed">("idle");
  useEffect(() => {
    const timer = state === "asking" ? setTimeout(() => setState("armed"), ARMING_MS) : undefined;
    return () => clearTimeout(timer);
  }, [state]);
  const idle = state === "idle";
  return (
    <button
      className={!idle ? "button primary" : question ? "button" : "icon-button"}
      aria-label={idle ? label : (question ?? `Sure? ${label}`)}
      aria-disabled={state === "asking"}
      title={label}
      onClick={({ detail }) => (idle ? setState("asking") : state === "armed" && detail < 2 && onDelete())}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
      onBlur={() => setState("idle")}
    >
      {!idle ? (question ?? "Sure?") : question ? label : <Trash2 aria-hidden />}
    </button>
  );
}
