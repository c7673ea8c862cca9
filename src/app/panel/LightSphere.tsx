import type { CSSProperties, MouseEvent, ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { clamp } from "../../base/maths";
import type { Dial } from "../../edits/dials";
import { withinLimits } from "../../edits/face-state";
import { useEdits, useFace } from "../hooks";

/** θ at the sphere's rim. */
const RIM = 4;

/** Two dials, across and up, as a light on a sphere. It is for pointers: their sliders do the same from the keyboard. */
export function LightSphere({ dials, children }: { dials: Dial[]; children: ReactNode }): ReactNode {
  const { set, beginPointerGesture } = useEdits();
  const [x, y] = useFace(useShallow(({ theta }) => dials.map((dial) => clamp(dial.read(theta) / RIM, -1, 1))));

  function moveLight({ currentTarget, clientX, clientY }: MouseEvent): void {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const place = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / width];
    const scale = RIM / Math.max(1, Math.hypot(...place));
    set(({ limits }) =>
      withinLimits(limits, Object.fromEntries(dials.map(({ ids }, i) => [ids[0], place[i] * scale]))),
    );
  }

  return (
    <div className="light">
      <div
        className="sphere"
        aria-hidden
        style={{ "--x": `${50 + 50 * x}%`, "--y": `${50 - 50 * y}%` } as CSSProperties}
        onPointerDown={(event) => {
          // A finger beside the lamp may be scrolling, so it moves the light only by a tap.
          if (event.pointerType !== "mouse" && event.target === event.currentTarget) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          event.currentTarget.dataset.dragging = "true";
          beginPointerGesture(event);
          moveLight(event);
        }}
        onPointerMove={(event) => event.currentTarget.dataset.dragging && moveLight(event)}
        onLostPointerCapture={({ target, currentTarget }) =>
          target === currentTarget && delete currentTarget.dataset.dragging
        }
        onClick={moveLight}
      >
        <span className="lamp" />
      </div>
      <div>{children}</div>
    </div>
  );
}
