import { type CSSProperties, type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";
import { clamp } from "../../base/maths";
import { useTouchSlide } from "./useTouchSlide";

interface Props extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  value: number;
  min: number;
  max: number;
  /** Where the mark stands, and the fill starts. */
  start?: number;
  onChange(value: number): void;
  /** Called before a key moves it. */
  onStep?(): void;
  format?(value: number): string;
  /** Buttons beside the value. */
  children?: ReactNode;
}

const KEY_STEPS: Partial<Record<string, number>> = {
  ArrowRight: 2,
  ArrowUp: 2,
  ArrowLeft: -2,
  ArrowDown: -2,
  PageUp: 10,
  PageDown: -10,
};

const twoPlaces = (value: number): string => value.toFixed(2).replace("-0.00", "0.00");

export function Range({
  label,
  value,
  min,
  max,
  start = min,
  onChange,
  onStep,
  format = twoPlaces,
  children,
  onKeyDown,
  ...rest
}: Props): ReactNode {
  const id = useId();
  const touch = useTouchSlide(onChange);
  const share = (of: number): number => (of - min) / (max - min || 1);
  const style = {
    "--start": share(start),
    "--from": share(Math.min(start, value)),
    "--to": share(Math.max(start, value)),
  } as CSSProperties;
  // Browsers disagree on the keys' step for a slider with no fixed steps.
  function step(event: KeyboardEvent<HTMLInputElement>): void {
    onKeyDown?.(event);
    const percent = KEY_STEPS[event.key];
    if (!percent || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onStep?.();
    onChange(clamp(value + ((event.shiftKey ? 0.1 : 1) * percent * (max - min)) / 100, min, max));
  }
  return (
    <div className="range" style={style}>
      <label htmlFor={id}>{label}</label>
      {children}
      <span className="value" aria-hidden>
        {format(value)}
      </span>
      <input
        id={id}
        type="range"
        step="any"
        {...{ min, max, value }}
        aria-valuetext={format(value)}
        onChange={({ target }) => touch.change(target.valueAsNumber)}
        {...touch.handlers}
        onKeyDown={step}
        {...rest}
      />
    </div>
  );
}
