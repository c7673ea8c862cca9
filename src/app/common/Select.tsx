import { type ReactNode, useId } from "react";

interface Props {
  label: string;
  value: string;
  /** Each option's text, by its value. */
  options: Record<string, string>;
  onChange(value: string): void;
}

export function Select({ label, value, options, onChange }: Props): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => onChange(target.value)}>
        {Object.entries(options).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
