import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";

/** Asks once more, since undo does not bring back what it deletes. */
export function DeleteButton({ label, onDelete }: { label: string; onDelete(): void }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <button
      className={asking ? "button primary" : "icon-button"}
      aria-label={asking ? `Sure? ${label}` : label}
      title={label}
      onClick={() => (asking ? onDelete() : setAsking(true))}
      onBlur={() => setAsking(false)}
    >
      {asking ? "Sure?" : <Trash2 aria-hidden />}
    </button>
  );
}
