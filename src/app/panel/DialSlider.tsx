import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import type { Dial } from "../../edits/controls/dials";
import { anticipate, resetValues, setValues } from "../../editor/editing";
import { mix } from "../../base/maths";
import { IconButton } from "../common/IconButton";
import { Range } from "../common/Range";
import { beginKeyGesture, beginPointerGesture, currentFace, faceStateOf, useWork } from "../hooks";

const degrees = (radians: number): string => `${Math.round((radians * 180) / Math.PI) || 0}°`;

export function DialSlider({ dial, children }: { dial: Dial; children?: ReactNode }): ReactNode {
  const [value, start, low, high] = useWork(
    useShallow((work) => {
      const face = faceStateOf(work);
      return [dial.read(face.theta), dial.read(face.start), ...dial.range(face)];
    }),
  );
  const reset = (): void => resetValues(dial.ids);
  const prepare = (): void =>
    anticipate(dial.write(currentFace(), mix(value, value - low > high - value ? low : high, 0.5)));
  return (
    <Range
      label={dial.label}
      {...{ value, start }}
      min={Math.min(low, value)}
      max={Math.max(high, value)}
      format={dial.ids[0].startsWith("pose.") ? degrees : undefined}
      onChange={(next) => setValues(dial.write(currentFace(), next))}
      onPointerDown={beginPointerGesture}
      onPointerEnter={({ buttons }) => !buttons && /^(hair_colour|illumination)/.test(dial.ids[0]) && prepare()}
      onDoubleClick={reset}
      onKeyDown={({ key }) => {
        if (key === "Delete" || key === "Backspace") reset();
      }}
      onStep={beginKeyGesture}
    >
      <IconButton
        icon={RotateCcw}
        label={`Reset ${dial.label}`}
        className="reset"
        disabled={Math.abs(value - start) < 1e-9}
        onClick={reset}
      />
      {children}
    </Range>
  );
}
