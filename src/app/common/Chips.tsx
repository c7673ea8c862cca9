import { xor } from "es-toolkit";
import type { ReactNode } from "react";

interface Props<Key extends string> {
  label: string;
  /** Each chip's text, by its key. */
  options: Record<Key, string>;
  chosen: Key[];
  disabled?: boolean;
  onChange(chosen: Key[]): void;
}

/** Any number of them may be on. */
export function Chips<Key extends string>({ label, options, chosen, disabled, onChange }: Props<Key>): ReactNode {
  return (
    <div role="group" aria-label={label} className="chips">
      {(Object.keys(options) as Key[]).map((key) => (
        <button
          key={key}
          type="button"
          className="chip"
          aria-pressed={chosen.includes(key)}
          disabled={disabled}
          onClick={() => onChange(xor(chosen, [key]))}
        >
          {options[key]}
        </button>
      ))}
    </div>
  );
}
