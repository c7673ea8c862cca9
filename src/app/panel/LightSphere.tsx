import type { CSSProperties, PointerEvent, ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { linkedDial } from "../../edits/controls/dials";
import { withinLimits } from "../../edits/controls/limits";
import { setValues } from "../../editor/editing";
import { clamp } from "../../base/maths";
import { beginPointerGesture, currentFace, faceStateOf, useWork } from "../hooks";
import { DialSlider } from "./DialSlider";

const [SIDE, HEIGHT] = ["illumination.side", "illumination.height"];
const DIALS = [linkedDial("Left to right", [SIDE]), linkedDial("Below to above", [HEIGHT])];
/** θ at the sphere's rim. */
const RIM = 4;

function moveLight({ currentTarget, clientX, clientY }: PointerEvent): void {
  const { left, top, width } = currentTarget.getBoundingClientRect();
  const [x, y] = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / width];
  const scale = RIM / Math.max(1, Math.hypot(x, y));
  setValues(withinLimits(currentFace().limits, { [SIDE]: x * scale, [HEIGHT]: y * scale }));
}

/** The sphere is for pointers; the sliders beside it do the same from the keyboard. */
export function LightSphere(): ReactNode {
  const [x, y] = useWork(
    useShallow((work) => [SIDE, HEIGHT].map((id) => clamp(faceStateOf(work).theta[id] / RIM, -1, 1))),
  );
  return (
    <div className="light">
      <div
        className="sphere"
        aria-hidden
        style={{ "--x": `${50 + 50 * x}%`, "--y": `${50 - 50 * y}%` } as CSSProperties}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          beginPointerGesture(event);
          moveLight(event);
        }}
        onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && moveLight(event)}
      />
      <div>
        {DIALS.map((dial) => (
          <DialSlider key={dial.label} dial={dial} />
        ))}
      </div>
    </div>
  );
}
