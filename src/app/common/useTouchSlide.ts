import { type PointerEvent, useRef } from "react";

/** A finger that has gone this far, in CSS pixels, is sliding or scrolling, and not tapping. */
const SLOP = 8;

/**
 * A slider jumps to a finger as soon as it lands, though the finger may only be scrolling the panel. So a touch's value
 * is held back until it has moved sideways, or lifted where it landed.
 */
export function useTouchSlide(onChange: (value: number) => void) {
  const touch = useRef<{ x: number; y: number; held?: number; scrolling?: boolean }>(undefined);

  function release(): void {
    const { held } = touch.current ?? {};
    touch.current = undefined;
    if (held !== undefined) onChange(held);
  }

  return {
    change(value: number): void {
      if (touch.current) touch.current.held = value;
      else onChange(value);
    },
    handlers: {
      onPointerDownCapture({ pointerType, clientX: x, clientY: y }: PointerEvent): void {
        touch.current = pointerType === "mouse" ? undefined : { x, y };
      },
      onPointerMove({ clientX, clientY }: PointerEvent): void {
        if (!touch.current || touch.current.scrolling) return;
        const [across, down] = [clientX - touch.current.x, clientY - touch.current.y].map(Math.abs);
        if (across > Math.max(SLOP, down)) release();
        else touch.current.scrolling = down > SLOP;
      },
      onPointerUp: (): void => void (touch.current?.scrolling ? (touch.current = undefined) : release()),
      // The browser has taken the touch for a scroll, and may go on moving the slider until it ends.
      onPointerCancel: (): void => void (touch.current && (touch.current.scrolling = true)),
      onTouchEnd: (): void => void (touch.current = undefined),
      onKeyDownCapture: (): void => void (touch.current = undefined),
    },
  };
}
